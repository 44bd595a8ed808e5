function [groups, centres, spread] = bestClusters(X, count, tries)
  % [groups, centres, spread] = bestClusters(X, count, tries) looks for count groups.
  % k-means can settle on a poor answer, so this keeps the best of several random starts.

  spread = Inf;
  for attempt = 1:tries
    start = X(randperm(size(X, 1), count), :);
    [new_groups, new_centres, new_spread] = kMeans(X, start);
    if new_spread < spread
      [groups, centres, spread] = deal(new_groups, new_centres, new_spread);
    end
  end
end
