show = @(x) printf('%s\n', sprintf('%.15g ', x));
rand('state', 3); show(rand), show(rand(1, 3)), x = rand(1, 1000); show([x(end) rand])
saved = rand('state'); a = rand(1, 2); rand('state', saved); disp(isequal(a, rand(1, 2)))
rng(7); show([rand randn]), x = randn(1, 50000); show([max(x) x(end) randn])
rand('seed', 42); show(rand(1, 3))
rand('state', 1); show(randperm(6)), show(randperm(9, 3)), show(randi(10, 1, 5)), show(randi([-5 5])), show(rand)
rand('state', [1 2 3]); show(rand(1, 2, 'single'))
rande('state', 1); show(rande(1, 3))
