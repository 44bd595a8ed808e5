% Walking up a class's ancestors, and what exist says of a name in a package.
described = metaclass (Derived ());
while ! isempty (described.SuperClassList)
  printf ("%s has %d\n", described.Name, numel (described.Properties));
  described = described.SuperClasses{1};
end
disp (described.Name)
disp (numel (described.PropertyList))
disp (exist ("containers.Map"))
