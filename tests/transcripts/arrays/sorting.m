[s, k] = sort([3 NaN 1 3 -Inf])
[s, k] = sort([3 NaN 1 3 -Inf], 'descend')
[s, k] = sort([3 1; 2 4], 2)
sort([-1, 1i, 1, -1i, 0.5]), sort('hello'), sort([true false]), sort(int8([3 -1]), 'descend')
[s, k] = sort({'pear', 'Fig', 'apple', ''}); disp(strjoin(s, ',')), disp(k)
[s, k] = sortrows([2 1; 1 NaN; 1 2; 2 5], [1 -2])
sortrows(['ba'; 'ab']), disp(strjoin(sortrows({'b', 'a'; 'a', 'c'})(:)', ','))
disp([issorted([1 1 NaN]), issorted([2 1]), issorted([2 1], 'either'), issorted([1 2; 1 1], 'rows', 'descend')])
nth_element([30 10 40 20], 2), nth_element([30 10 40 20], [4 3])
cplxpair([2, 1 + 2i, -3, 1 - 2i])
try, sort(1, 'up'); catch err, disp(err.message); end
try, sort({1}); catch err, disp(err.message); end
try, sortrows([1 2], 3); catch err, disp(err.message); end
try, issorted(eye(2)); catch err, disp(err.message); end
try, cplxpair([1i 1]); catch err, disp(err.message); end
