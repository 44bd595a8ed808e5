% Bit operations.
bitand (12, 10), bitor ([1 2], 4), bitxor (uint8 (255), 15), bitand (true, false)
bitshift (10, [-2 -1 0 1]), bitshift (uint8 (255), 1), bitshift (int8 (-8), -1), bitshift (1, 53)
bitshift (uint32 (1), 40), bitshift (255, 1, 4), bitcmp (uint8 (5)), bitcmp (7, 4)
bitget (10, 4:-1:1), bitset (1, 3:5), bitset (uint8 (15), 1, 0), xor ([1 1 0 0], [1 0 1 0])
