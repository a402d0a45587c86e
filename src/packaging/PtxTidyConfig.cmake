# find_package(PtxTidy) gives the executable PtxTidy::ptx-tidy and these functions:
#
#   ptx_tidy_wrap([<target>...] [OPTIONS <option>...])
#
# It checks the PTX of each CUDA source as it is built: of those targets, or else of all that are
# added after the call.
#
#   ptx_tidy_check(<target> [ALL] [FILES <file>...] [OPTIONS <option>...])
#
# It adds the target <target>-ptx-tidy, which checks <target>'s sources and PTX as they are compiled.
# The target ptx-tidy builds all of those. docs/integrations.md has the details.

if(CMAKE_VERSION VERSION_LESS 3.19)
  set(PtxTidy_FOUND FALSE)
  set(PtxTidy_NOT_FOUND_MESSAGE "PtxTidy needs CMake 3.19 or later")
  return()
endif()

find_program(PTX_TIDY_EXECUTABLE ptx-tidy HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin")
if(NOT PTX_TIDY_EXECUTABLE)
  set(PtxTidy_FOUND FALSE)
  set(PtxTidy_NOT_FOUND_MESSAGE "the ptx-tidy program was not found; set PTX_TIDY_EXECUTABLE")
  return()
endif()

if(NOT TARGET PtxTidy::ptx-tidy)
  add_executable(PtxTidy::ptx-tidy IMPORTED GLOBAL)
  set_target_properties(PtxTidy::ptx-tidy PROPERTIES IMPORTED_LOCATION "${PTX_TIDY_EXECUTABLE}")
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.19)

# A GPU or toolkit that is newer than ptx-tidy must not stop the build.
function(_ptx_tidy_append_if_known list option)
  execute_process(COMMAND "${PTX_TIDY_EXECUTABLE}" rules "${option}"
                  RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE problem)
  if(status EQUAL 0)
    set(${list} ${${list}} "${option}" PARENT_SCOPE)
  else()
    message(WARNING "Checking without ${option}. ${problem}")
  endif()
endfunction()

function(_ptx_tidy_architectures target result)
  get_target_property(cuda ${target} CUDA_ARCHITECTURES)
  get_target_property(hip ${target} HIP_ARCHITECTURES)
  if(cuda MATCHES "^(all|all-major|native)$")
    string(MAKE_C_IDENTIFIER "${cuda}" choice)
    string(TOUPPER "${choice}" choice)
    set(cuda ${CMAKE_CUDA_ARCHITECTURES_${choice}})
  endif()
  set(names ${cuda} ${hip})
  list(FILTER names INCLUDE REGEX "^([0-9]|gfx)")
  list(TRANSFORM names REPLACE "(-real|-virtual|:.*)$" "")
  list(TRANSFORM names PREPEND sm_ REGEX "^[0-9]")
  list(REMOVE_DUPLICATES names)
  set(${result} ${names} PARENT_SCOPE)
endfunction()

# Each item of a list property after `flag`, with what the target's dependencies pass on.
function(_ptx_tidy_append_flags list target property flag)
  set(items "$<FILTER:$<TARGET_PROPERTY:${target},${property}>,INCLUDE,.>")
  set(${list} ${${list}} "$<$<BOOL:${items}>:${flag}$<JOIN:${items},$<SEMICOLON>${flag}>>"
      PARENT_SCOPE)
endfunction()

function(_ptx_tidy_options target result)
  set(options)
  _ptx_tidy_architectures(${target} architectures)
  foreach(architecture IN LISTS architectures)
    _ptx_tidy_append_if_known(options --target=${architecture})
  endforeach()
  if(CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA")
    _ptx_tidy_append_if_known(options --cuda=${CMAKE_CUDA_COMPILER_VERSION})
  endif()
  list(APPEND options
       "$<$<BOOL:$<TARGET_PROPERTY:${target},CUDA_SEPARABLE_COMPILATION>>:--relocatable>")
  _ptx_tidy_append_flags(options ${target} INCLUDE_DIRECTORIES -I)
  _ptx_tidy_append_flags(options ${target} COMPILE_DEFINITIONS -D)
  set(${result} ${options} PARENT_SCOPE)
endfunction()

function(_ptx_tidy_add_check target)
  get_property(arguments GLOBAL PROPERTY PTX_TIDY_ARGUMENTS_${target})
  cmake_parse_arguments(given "ALL" "" "FILES;OPTIONS" ${arguments})
  _ptx_tidy_options(${target} options)

  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(makes_ptx ${target} CUDA_PTX_COMPILATION)
  set(files "$<FILTER:$<TARGET_PROPERTY:${target},SOURCES>,INCLUDE,[.](ptx|cu|cuh|hip|h|hh|hpp|hxx|inl|ipp|tpp)$>")
  set(needed)
  foreach(file IN LISTS given_FILES)
    get_filename_component(file "${file}" ABSOLUTE)
    list(APPEND needed "${file}")
  endforeach()
  if(makes_ptx)
    list(APPEND files "$<TARGET_OBJECTS:${target}>")
  endif()
  set(all)
  if(given_ALL)
    set(all ALL)
  endif()

  add_custom_target(${target}-ptx-tidy ${all}
    COMMAND PtxTidy::ptx-tidy ${options} ${given_OPTIONS} -- ${files} ${needed}
    DEPENDS ${needed}
    WORKING_DIRECTORY "${folder}"
    COMMENT "Checking the PTX of ${target}"
    COMMAND_EXPAND_LISTS VERBATIM)
  if(makes_ptx)
    add_dependencies(${target}-ptx-tidy ${target})
  endif()
  add_dependencies(ptx-tidy ${target}-ptx-tidy)
endfunction()

function(ptx_tidy_check target)
  cmake_parse_arguments(PARSE_ARGV 1 given "ALL" "" "FILES;OPTIONS")
  if(NOT TARGET ${target})
    message(FATAL_ERROR "ptx_tidy_check: there is no target named \"${target}\"")
  elseif(given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "ptx_tidy_check: expected ALL, FILES or OPTIONS, "
                        "not \"${given_UNPARSED_ARGUMENTS}\"")
  endif()
  if(NOT TARGET ptx-tidy)
    add_custom_target(ptx-tidy)
  endif()
  # Waiting for the end of the directory lets properties that are set later count too.
  set_property(GLOBAL PROPERTY PTX_TIDY_ARGUMENTS_${target} ${ARGN})
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _ptx_tidy_add_check ${target})")
endfunction()

# A launcher that is already set, such as ccache, stays and runs the compiler.
function(ptx_tidy_wrap)
  cmake_parse_arguments(PARSE_ARGV 0 given "" "" "OPTIONS")
  set(wrap "${PTX_TIDY_EXECUTABLE}" wrap ${given_OPTIONS})
  if(NOT given_UNPARSED_ARGUMENTS AND NOT "wrap" IN_LIST CMAKE_CUDA_COMPILER_LAUNCHER)
    set(CMAKE_CUDA_COMPILER_LAUNCHER ${wrap} ${CMAKE_CUDA_COMPILER_LAUNCHER} PARENT_SCOPE)
  endif()
  foreach(target IN LISTS given_UNPARSED_ARGUMENTS)
    if(NOT TARGET ${target})
      message(FATAL_ERROR "ptx_tidy_wrap: there is no target named \"${target}\"")
    endif()
    get_property(launcher TARGET ${target} PROPERTY CUDA_COMPILER_LAUNCHER)
    if(NOT "wrap" IN_LIST launcher)
      set_property(TARGET ${target} PROPERTY CUDA_COMPILER_LAUNCHER ${wrap} ${launcher})
    endif()
  endforeach()
endfunction()

cmake_policy(POP)
