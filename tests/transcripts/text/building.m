char ("one", "", {"three", 65}), strvcat ("one", "", "three"), char ([72 105])
cellstr (["a  "; "bc "])
strcat ("a ", "b"), strcat ({"a ", "b"}, "c"), strcat (["a "; "bc"], "x"), cstrcat ("a ", "b")
strtrim ({" a ", ["  b"]}), strtrim (["  a "; " bc "]), ["<" deblank(" a \0") ">"]
substr ("hello", -3, 2), strtrunc ("hello", 2), strjust ([" a  "; "bb  "], "center")
untabify ("a\tb", 4), upper ({"café", "x"}), lower ("ÉA")
isalpha ("aé1"), isspace ("a b"), isstrprop ("a1!", "punct")
