# The same build for bear to watch.
FLAGS = -I'include/gear box' -isystem vendor -DSCOPE='".cluster"' -DWIDE=1 \
    -gencode arch=compute_75,code=sm_75 -gencode=arch=compute_86,code=sm_86 -arch=sm_90

all: build/copy.o build/sum.o build/host.o

build/%.o: src/%.cu
	$(NVCC) $(FLAGS) -c $< -o $@

build/%.o: src/%.cpp
	$(CXX) -c $< -o $@
