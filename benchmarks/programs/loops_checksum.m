% CRC-32 and a xorshift generator in unsigned integers.
table = zeros(1, 256, 'uint32');
for n = 0:255
  c = uint32(n);
  for k = 1:8
    if bitand(c, 1)
      c = bitxor(uint32(3988292384), bitshift(c, -1));
    else
      c = bitshift(c, -1);
    end
  end
  table(n + 1) = c;
end
state = uint32(2463534242);
message = zeros(1, 60000, 'uint8');
for k = 1:numel(message)
  state = bitxor(state, bitshift(state, 13));
  state = bitxor(state, bitshift(state, -17));
  state = bitxor(state, bitshift(state, 5));
  message(k) = bitand(state, 255);
end
crc = intmax('uint32');
for k = 1:numel(message)
  slot = bitand(bitxor(crc, uint32(message(k))), 255);
  crc = bitxor(table(slot + 1), bitshift(crc, -8));
end
fprintf('crc %08x, state %u\n', bitxor(crc, intmax('uint32')), state);
