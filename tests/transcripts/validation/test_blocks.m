test twice
test twice quiet
test broken
[passed, total] = test("broken")
success = test("twice")
test missing
