"""Phil's RP System, by Phil (DogshamanPhil): a file per topic of the rule book."""
