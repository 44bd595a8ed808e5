[g, u, v] = gcd([12 -5], 18)
gcd(12, 18, 8), gcd(uint8(12), 18), gcd(11 + 3i, 1 + 8i), lcm(4, [6 0], 10)
primes(30), primes(1), list_primes(5), find(isprime(1:50)), isprime([-3 2^31 - 1 3215031751]), isprime([3i 2 2 + 3i])
factor(360), factor(1), printf('%d ', factor(600851475143)); printf('\n');
[p, n] = factor(uint8(12))
factorial(0:5), factorial(171), nchoosek(30, 15), nchoosek(uint64(64), 32), nchoosek(1:4, 2), nchoosek('abc', 2)
bincoeff([5 -2 0.5], [2 3 2]), perms([1 2 3]), perms('aab', 'unique'), size(perms([]))
try, gcd(1.5, 2); catch err, disp(err.message); end
try, factor(-1); catch err, disp(err.message); end
try, factorial(1.5); catch err, disp(err.message); end
try, nchoosek(2, 3); catch err, disp(err.message); end
try, isprime(1.5); catch err, disp(err.message); end
