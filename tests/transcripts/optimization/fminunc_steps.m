% The steps that fminunc tries, when the objective is scripted to fall by chosen shares of what a
% quadratic model predicts. Each pair of cases lies on either side of a threshold.
1;
function [value, slope] = scripted(x)
  global s
  if isempty(s.here)
    s.here = s.tried = x; s.slope = s.slopes(1);
  end
  if nargout > 1
    slope = s.slopes(1); s.slopes = s.slopes(min(2, end):end);
    if x ~= s.here
      s.curvature = max((slope - s.slope) / (x - s.here), s.curvature / 5);
      s.here = x; s.level = s.latest; printf(' taken');
    end
    s.slope = slope; value = s.level;
  elseif x == s.here
    value = s.level;
  else
    step = x - s.here;
    value = s.latest = s.level + s.shares(1) * (s.slope * step + s.curvature * step ^ 2 / 2);
    s.shares = s.shares(min(2, end):end);
    if s.prints, printf(' %.5g', step); end
  end
end
function trace(shares, slopes = -1e6, start = 0, level = 1e11, varargin)
  global s
  s = struct('shares', shares, 'slopes', slopes, 'here', [], 'level', level, 'curvature', 1);
  s.prints = numel(shares) < 20;
  options = optimset('GradObj', 'on', 'TolFun', 0, 'TolX', 0, 'MaxIter', numel(shares) + 2);
  for k = 1:2:numel(varargin), options.(varargin{k}) = varargin{k + 1}; end
  [~, ~, info, output] = fminunc(@scripted, start, options);
  printf(' | %d %d %d %d\n', info, output.iterations, output.successful, output.funcCount);
end
function [value, slope] = bowl(x, hessian)
  slope = hessian * x; value = x' * slope / 2;
  if nargout < 2, printf(' (%.5g %.5g)', x); end
end
function [value, slope] = plane(x, slope)
  value = slope' * x;
end
function stop = watcher(x, progress, state, last)
  printf(' %s%d', state, progress.iter); stop = progress.iter >= last;
end
warning('off', 'all');

disp('the first radius, and its growth')
for start = [0 0.99 1.01 -7], trace([1 1], -1e6, start); end
trace([1 1], -1e6, 3, 1e11, 'TypicalX', 4);
trace(0.3, [-0.01 -1e6], 0, 1e3);
disp('shrinking, and what starts it afresh')
trace([-1 -1 -1 -1]); trace([-1 -1 1 -1 -1]); trace([0.05 0.05 0.05]); trace([NaN -Inf 1]);
disp('the share that is taken, that keeps the radius, and that widens it')
for share = [0.99e-4 1.01e-4 0.099 0.101 0.495 0.505], trace(share); end
disp('a share that is worse than the last good one')
trace([0.5 0.398]); trace([0.5 0.402]); trace([2 0.895]); trace([2 0.905]);
trace([0.7 0.2 0.2]); trace([1 -1 0.7]);
disp('a short step that the model predicts well narrows the radius')
for share = [0.899 0.901 1.099 1.101], trace([0.3 share], [-1e6 -1e4 -1e6]); end
disp('falls are measured against the values before and after')
for share = [0.16 0.18 0.2], trace(share, -1e6, 0, 1.05e5); end
for share = [0.2 0.3], trace(share, -1e6, 0, -1e4); end
disp('the least curvature that the model keeps')
for slope = [-0.0399 -0.0401 -0.05], trace([0.3 0.3], [-0.05 slope -0.001], 0, 1e3, 'MaxIter', 3); end
trace([1 1 1], [-0.09 -0.0001 -0.0001 -0.0001], 0, 1e3);
disp('a radius too small to go on with')
for start = [0.0086 0.0087 0.0088 0.0089], trace(-ones(1, 20), -1e6, start); end
disp('a small gradient, step and fall, at the usual tolerances')
for slope = [0.99e-6 1.01e-6]
  [~, ~, info] = fminunc(@(x) plane(x, slope * [0.6; 0.8]), [3; 4], optimset('GradObj', 'on', 'MaxIter', 2));
  disp(info)
end
for slope = [-0.99e-5 -1.01e-5], trace(1, slope, 100, 1e-9, 'TolX', [], 'MaxIter', 2); end
for level = [4.95e11 5.05e11], trace(1, -1e6, 0, level, 'TolFun', [], 'MaxIter', 2); end
disp('an OutputFcn that stops it wins over a small fall, and is not told of being stuck')
trace([1 1], -1e6, 0, 1e11, 'TolFun', 1, 'OutputFcn', @(x, p, state) watcher(x, p, state, 2));
trace(-ones(1, 20), -1e6, 1, 1e11, 'OutputFcn', @(x, p, state) watcher(x, p, state, Inf));
disp('the limit on calls')
trace(-ones(1, 20), -1e6, 1, 1e11, 'MaxFunEvals', 5);
disp('the path from steepest descent to the Newton point, with and without scaling')
for extra = {{}, {'TypicalX', [1; 5]}, {'AutoScaling', 'on'}}
  options = optimset('GradObj', 'on', 'MaxIter', 7, extra{1}{:});
  fminunc(@(x) bowl(x, [30 2; 2 0.5]), [0.1; 1], options); disp('')
end
trace([1 1 1 1 1], [-1e6 -1e3 -1e6], 0, 1e11, 'AutoScaling', 'on');
