function [threshold, F1] = chooseThreshold(L, faulty)
  % [threshold, F1] = chooseThreshold(L, faulty) finds the alarm, L < threshold, that best matches
  % the logical column faulty. The F1 score is 1 with no missed fault and no false alarm.

  sorted = sort(L)';
  candidates = (sorted(1:end-1) + sorted(2:end)) / 2;
  alarms = L < candidates;  % a column for each candidate
  [F1, best] = max(2 * sum(alarms & faulty) ./ (sum(alarms) + sum(faulty)));
  threshold = candidates(best);
end
