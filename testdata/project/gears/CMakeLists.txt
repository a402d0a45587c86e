# A small project with faults that only its compile commands reveal.
cmake_minimum_required(VERSION 3.18)
project(gears LANGUAGES CXX CUDA)

add_library(gears OBJECT src/copy.cu src/sum.cu src/host.cpp)
set_target_properties(gears PROPERTIES CUDA_ARCHITECTURES "75;86;90")
target_include_directories(gears PRIVATE "include/gear box")
target_include_directories(gears SYSTEM PRIVATE vendor)
target_compile_definitions(gears PRIVATE [[SCOPE=".cluster"]] WIDE=1)
