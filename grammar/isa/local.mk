# An op's forms are tried, and offered as fixes, in this order.
isa_tables = grammar/isa/words.isa grammar/isa/effects.isa grammar/isa/special-registers.isa
