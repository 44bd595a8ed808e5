function worst = gradientError(cost, net)
  % worst = gradientError(cost, net) is the largest gap between the gradient that
  % [J, grad] = cost(net) claims, and the slopes measured by nudging each weight in turn.

  nudge = 1e-5;
  [~, grad] = cost(net);
  worst = 0;
  for field = fieldnames(net)'
    name = field{1};
    for k = 1:numel(net.(name))
      [up, down] = deal(net);
      up.(name)(k) = net.(name)(k) + nudge;
      down.(name)(k) = net.(name)(k) - nudge;
      measured = (cost(up) - cost(down)) / (2 * nudge);
      worst = max(worst, abs(measured - grad.(name)(k)));
    end
  end
end
