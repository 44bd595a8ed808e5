function r = hidden()
  r = "private";
end
