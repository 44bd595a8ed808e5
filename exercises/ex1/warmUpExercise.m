function A = warmUpExercise()
  % A = warmUpExercise() gives ones on the diagonal of a 5x5 matrix, and zeros elsewhere.

  A = eye(5);
end
