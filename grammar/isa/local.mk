# An op's forms are tried, and offered as fixes, in this order.
isa_tables = grammar/isa/words.isa grammar/isa/effects.isa grammar/isa/special-registers.isa
isa_tables += grammar/isa/control.isa grammar/isa/move.isa grammar/isa/integer.isa \
	grammar/isa/float.isa grammar/isa/compare.isa grammar/isa/bits.isa grammar/isa/convert.isa \
	grammar/isa/packed-float.isa grammar/isa/sparsity.isa \
	grammar/isa/video.isa grammar/isa/stack.isa grammar/isa/miscellaneous.isa
isa_tables += grammar/isa/load-store.isa grammar/isa/address.isa grammar/isa/cache.isa \
	grammar/isa/atomic.isa grammar/isa/async-copy.isa grammar/isa/multimem.isa \
	grammar/isa/barrier.isa grammar/isa/fence.isa grammar/isa/mbarrier.isa grammar/isa/warp.isa
isa_tables += grammar/isa/wmma.isa grammar/isa/mma.isa grammar/isa/matrix-move.isa \
	grammar/isa/wgmma.isa grammar/isa/tcgen05.isa grammar/isa/tensor.isa \
	grammar/isa/fabric.isa grammar/isa/texture.isa grammar/isa/surface.isa
