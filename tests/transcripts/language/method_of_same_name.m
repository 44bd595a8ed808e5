% A function that calls its own name with an object reaches the object's method.
disp (weight ({1, {2, 3}}))
disp (weight ({1, leaf(), {leaf(), 3}}))
