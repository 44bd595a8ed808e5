% The steps that fsolve tries, when the squared residual is scripted to fall by chosen shares of what
% the Jacobian predicts. Each pair of cases lies on either side of a threshold.
1;
function [value, slope] = scripted(x)
  global s
  if isempty(s.here)
    s.here = x; s.slope = s.slopes(1);
  end
  if nargout > 1
    slope = s.slope = s.slopes(1); s.slopes = s.slopes(min(2, end):end);
    if x ~= s.here
      s.here = x; s.level = s.latest; printf(' taken');
    end
    value = s.level;
  elseif x == s.here
    value = s.level;
  else
    step = x - s.here;
    predicted = 1 - (1 + s.slope * step / s.level) ^ 2;
    value = s.latest = s.level * sqrt(1 - s.shares(1) * predicted);
    s.shares = s.shares(min(2, end):end);
    if s.prints, printf(' %.5g', step); end
  end
end
function trace(shares, slopes = -1, start = 0, level = 1e3, varargin)
  global s
  s = struct('shares', shares, 'slopes', slopes, 'here', [], 'level', level);
  s.prints = numel(shares) < 20;
  options = optimset('Jacobian', 'on', 'TolFun', 0, 'TolX', 0, 'MaxIter', numel(shares) + 2);
  for k = 1:2:numel(varargin), options.(varargin{k}) = varargin{k + 1}; end
  [~, ~, info, output] = fsolve(@scripted, start, options);
  printf(' | %d %d %d %d\n', info, output.iterations, output.successful, output.funcCount);
end
function [value, jacobian] = shown(x, f, partials)
  value = f(x);
  if nargout > 1
    jacobian = partials(x); printf(' J');
  else
    printf(' (%.5g %.5g)', x);
  end
end
function [value, jacobian] = fixed(x, value, jacobian)
end
function path(f, partials, start, varargin)
  options = optimset('Jacobian', 'on', 'MaxIter', 7, varargin{:});
  [~, ~, info] = fsolve(@(x) shown(x, f, partials), start, options);
  printf(' | %d\n', info);
end
function verdict(value, jacobian, start, varargin)
  options = optimset('Jacobian', 'on', varargin{:});
  [~, ~, info, output] = fsolve(@(x) fixed(x, value, jacobian), start, options);
  printf('%d %d %d %d\n', info, output.iterations, output.successful, output.funcCount);
end
function [value, slope] = told(x)
  global s
  if nargout > 1
    value = s.level; slope = -1e4; printf('J');
  elseif isempty(s.level)
    value = s.level = 1e3;
  else
    value = s.level * [0.1 0.9 2 NaN](s.outcomes(1) == '+~-?');
    s.level = min(s.level, value);
    printf('%s', s.outcomes(1)); s.outcomes(1) = [];
  end
end
function pattern(outcomes)
  global s
  s = struct('outcomes', [outcomes '++'], 'level', []);
  fsolve(@told, 0, optimset('Jacobian', 'on', 'Updating', 'on', 'TolFun', 0, 'TolX', 0, ...
                            'MaxIter', numel(outcomes) + 1));
  disp('')
end
function stop = watcher(x, progress, state, last)
  printf(' %s%d', state, progress.iter); stop = progress.iter >= last;
end
warning('off', 'all');

disp('the first radius, and its growth')
for start = [0 0.99 1.01 -7], trace([1 1], -1, start); end
trace([1 1], -1, 3, 1e3, 'TypicalX', 4);
trace(0.3, [-1e4 -1]);
disp('shrinking')
trace([-1 -1 -1 -1]); trace([0.05 0.05 0.05]); trace([NaN -Inf 1]);
disp('the share that is taken, that keeps the radius, and that widens it')
for share = [0.99e-4 1.01e-4 0.099 0.101 0.495 0.505], trace(share); end
disp('a share that is worse than the last good one')
trace([0.5 0.2]); trace([2 0.3]); trace([2 0.099]);
disp('a short step that the model predicts well narrows the radius')
for share = [0.899 0.901], trace([0.3 share], [-1 -1e4 -1]); end
disp('a radius too small to go on with')
for start = [0.405 0.414], verdict(1e3, -1e6, start, 'TolFun', 0); end
disp('a small residual, step and fall, at the usual tolerances')
for value = [0.99e-5 1.01e-5], verdict(value * [0.6; 0.8], eye(2), [3; 4], 'MaxIter', 2); end
for slope = [-0.99e7 -1.01e7], trace(0.5, slope, 100, 1e3, 'TolX', [], 'MaxIter', 2); end
for level = [1.98e6 2.02e6], trace(1, -1, 0, level, 'TolFun', [], 'MaxIter', 2); end
disp('a Jacobian that vanishes')
for slope = [0.99 1.01] * eps, verdict([1; 1; 1], slope * [1 0; 1 0; 1 1], [3; 4], 'MaxIter', 2); end
verdict(0, 0, 1); verdict(1, 0, 0);
disp('a start at the solution, at a stationary point, and where nothing is finite')
verdict(0, 1, 1); verdict([1; 1], [1 1; -1 -1], [1; 1]); verdict(NaN, 1, 1); verdict(1, NaN, 1);
disp('an OutputFcn that stops it wins over a small residual, and is not told of being stuck')
trace([1 1], -1, 0, 1e3, 'TolFun', 1e9, 'OutputFcn', @(x, p, state) watcher(x, p, state, 2));
trace(-ones(1, 60), -1, 1e13, 1, 'OutputFcn', @(x, p, state) watcher(x, p, state, Inf));
disp('the usual limit on calls')
verdict([1; 1], eye(2), [0; 0], 'TolFun', 0);
disp('the path from steepest descent to the Newton point, with and without scaling')
f = @(x) [10 * (x(2) - x(1) ^ 2); 1 - x(1)]; partials = @(x) [-20 * x(1), 10; -1, 0];
for extra = {{}, {'TypicalX', [1; 5]}, {'AutoScaling', 'on'}}
  path(f, partials, [-1.2; 1], extra{1}{:});
end
path(@(x) [x(1) - 9; x(1) * x(2) - 20], @(x) [1 0; x(2) x(1)], [0; 0], 'AutoScaling', 'on', 'MaxIter', 4);
path(@(x) [x(1) - 9; x(1) * x(2) / 50 - 20], @(x) [1 0; [x(2) x(1)] / 50], [0; 0], 'AutoScaling', 'on');
trace([1 1], -0.01, 0, 1e3, 'AutoScaling', 'on');
trace([1 1 1], [-30 -1], 0, 1e3, 'AutoScaling', 'on');
disp('when an updated Jacobian (J) is asked for again, after good (+), weak (~), bad (-) and NaN (?) steps')
for outcomes = {'++++++', '-+-+-+-+', '++---+--+-', '++-----++', '----++--', '+++~~~~', '+++?++'}
  pattern(outcomes{1});
end
