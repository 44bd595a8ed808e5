% Only the literal empty values delete.
x = [];
[isnull([]), isnull(''), isnull(""), isnull(x), isnull(zeros (0)), isnull({}), isnull(1)]
