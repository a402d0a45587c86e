# An op's forms are tried, and offered as fixes, in this order.
isa_tables = grammar/isa/words.isa grammar/isa/effects.isa grammar/isa/special-registers.isa
isa_tables += grammar/isa/control.isa grammar/isa/move.isa grammar/isa/integer.isa \
	grammar/isa/float.isa grammar/isa/compare.isa grammar/isa/bits.isa grammar/isa/convert.isa \
	grammar/isa/video.isa grammar/isa/stack.isa grammar/isa/miscellaneous.isa
