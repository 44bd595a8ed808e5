function factors = fitFactors(ratings, known, others, lambda)
  % factors = fitFactors(ratings, known, others, lambda) finds a row of factors for each row of
  % ratings, so that factors * others' is close to ratings wherever known is true.
  % With others held still, each row is one small linear regression with the penalty lambda.

  count = size(others, 2);
  factors = zeros(size(ratings, 1), count);
  for i = 1:size(ratings, 1)
    A = others(known(i, :), :);
    factors(i, :) = ratings(i, known(i, :)) * A / (A' * A + lambda * eye(count));
  end
end
