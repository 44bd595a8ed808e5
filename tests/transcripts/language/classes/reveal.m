function r = reveal()
  r = hidden();
end
