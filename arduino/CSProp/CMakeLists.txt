# The library as the static target `csprop`, for any project's add_subdirectory.
cmake_minimum_required(VERSION 3.16)
project(csprop LANGUAGES CXX)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(csprop STATIC ${sources})
# The assembly is for microcontrollers.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  enable_language(ASM)
  file(GLOB_RECURSE assembly CONFIGURE_DEPENDS src/*.S)
  target_sources(csprop PRIVATE ${assembly})
endif()
target_include_directories(csprop PUBLIC src)
target_compile_features(csprop PUBLIC cxx_std_11)
target_compile_options(csprop PRIVATE -ffunction-sections -fdata-sections
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti>")

# For CMAKE_UNITY_BUILD: only in the validator and the curves do no two files share a private name.
list(FILTER sources EXCLUDE REGEX "/csprop/(dns|curve)/[a-z0-9_]+\\.cpp$")
set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
