% Planets around a star, each a struct, moved by the leapfrog method.
G = 4 * pi^2;
bodies(1) = struct('mass', 1, 'pos', [0; 0; 0], 'vel', [0; 0; 0]);
for k = 2:6
  r = 0.6 * 1.7^(k - 1);
  bodies(k).mass = 1e-5 * k;
  bodies(k).pos = r * [cos(k); sin(k); 0.01 * k];
  bodies(k).vel = sqrt(G / r) * [-sin(k); cos(k); 0];
end
dt = 0.002;
n = length(bodies);
for step = 1:4000
  for i = 1:n
    for j = i+1:n
      d = bodies(j).pos - bodies(i).pos;
      pull = G * d / norm(d)^3;
      bodies(i).vel = bodies(i).vel + dt * bodies(j).mass * pull;
      bodies(j).vel = bodies(j).vel - dt * bodies(i).mass * pull;
    end
  end
  for i = 1:n
    bodies(i).pos = bodies(i).pos + dt * bodies(i).vel;
  end
end
for i = 2:n
  fprintf('planet %d at %.4f %.4f %.4f\n', i - 1, bodies(i).pos);
end
