% A recommender: guess the stars that readers would give to books they have not read.

clear; close all;
rng(8);

%% The data
% A row for each book and a column for each reader. Three hidden traits, such as how funny a book
% is and how much a reader cares, decide the stars. Only about a third of them are ever given.
books = 60;
readers = 90;
liking = 3 + 0.4 * randn(books, 1) + 0.6 * randn(books, 3) * randn(3, readers);
ratings = min(max(round(liking + 0.3 * randn(books, readers)), 1), 5);
given = rand(books, readers) < 0.35;
held = given & rand(books, readers) < 0.15;
train = given & ~held;
fprintf('%d ratings to learn from, %d held out\n', nnz(train), nnz(held));

%% The score to beat
% Give every reader the book's average.
averages = sum(ratings .* train, 2) ./ sum(train, 2);
fprintf('Averages alone miss by %.3f stars\n\n', ...
        ratingError(repmat(averages, 1, readers), ratings, held));

%% Collaborative filtering
% Model what the averages leave as traits * tastes'. Known traits would make the tastes a linear
% regression, and the other way round. So start from a guess, and solve for each in turn.
lambda = 1.5;
traits = randn(books, 3);
errors = zeros(15, 2);
disp('Sweep  Training  Held-out');
for sweep = 1:15
  tastes = fitFactors((ratings - averages)', train', traits, lambda);
  traits = fitFactors(ratings - averages, train, tastes, lambda);
  predicted = averages + traits * tastes';
  errors(sweep, :) = [ratingError(predicted, ratings, train), ratingError(predicted, ratings, held)];
  if any(sweep == [1, 2, 3, 5, 15])
    fprintf('%5d %9.3f %9.3f\n', sweep, errors(sweep, :));
  end
end

figure;
plot(errors, 'o-');
xlabel('Sweep'); ylabel('Error (stars)');
legend('Training', 'Held-out');

%% Recommendations
% We made the data, so we can also look up the stars that the reader would really give.
reader = 1;
unread = find(~given(:, reader));
[~, order] = sort(predicted(unread, reader), 'descend');
fprintf('\nFor reader %d:\n', reader);
for book = unread(order(1:5))'
  fprintf('Book %2d: %.1f stars predicted, really %d\n', ...
          book, predicted(book, reader), ratings(book, reader));
end

figure;
subplot(2, 1, 1);
imagesc(ratings .* train, [0, 5]);
colorbar;
ylabel('Book');
title('The ratings to learn from (0 where there is none)');
subplot(2, 1, 2);
imagesc(predicted, [0, 5]);
colorbar;
xlabel('Reader'); ylabel('Book');
title('The predictions');
