function [groups, centres, spread] = kMeans(X, centres)
  % [groups, centres, spread] = kMeans(X, centres) improves a first guess at the centres, a row
  % each, until no example changes group. X(i, :) belongs to centres(groups(i), :).
  % spread is the mean squared distance from an example to its centre.

  groups = [];
  distances = zeros(size(X, 1), size(centres, 1));
  while true
    % Give each example to its nearest centre.
    for k = 1:size(centres, 1)
      distances(:, k) = sum((X - centres(k, :)) .^ 2, 2);
    end
    [nearest, chosen] = min(distances, [], 2);
    if isequal(chosen, groups)
      break;
    end
    groups = chosen;

    % Move each centre that has examples to the middle of them.
    for k = unique(groups)'
      centres(k, :) = mean(X(groups == k, :), 1);
    end
  end
  spread = mean(nearest);
end
