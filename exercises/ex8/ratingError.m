function stars = ratingError(predicted, ratings, chosen)
  % stars = ratingError(predicted, ratings, chosen) is the root mean squared error where the
  % logical matrix chosen is true.

  stars = sqrt(mean((predicted(chosen) - ratings(chosen)) .^ 2));
end
