function grams = weight (this)
  grams = this.grams;
end
