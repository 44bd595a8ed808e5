function made = leaf ()
  made = class (struct ("grams", 100), "leaf");
end
