% JSON in both directions.
value = jsondecode('{"a b": [1, null], "m": [[1, 2], [3, 4]], "c": [1, "x"], "ok": [true, false]}')
people = jsondecode('[{"n": "\u00e9"}, {"n": null}]'); disp(size(people)), disp(people(1).n)
disp(size(jsondecode('[[[1, 2]], [[3, 4]]]')))
disp(fieldnames(jsondecode('{"1": 0}', 'Prefix', 'n_')))
disp(jsonencode(value))
disp(jsonencode({pi, 1e-7, int8(3), "q\"\n", ['ab'; 'cd'], [], reshape(1:8, 2, 2, 2)}))
disp(jsonencode([NaN -Inf], 'ConvertInfAndNaN', false))
disp(jsonencode(containers.Map({'k'}, {[1 2]}), 'PrettyPrint', true))
try, jsondecode('{"a" 1}'); catch failure, disp(failure.message), end
