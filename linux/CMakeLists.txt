cmake_minimum_required(VERSION 3.16)

set(library ${CMAKE_CURRENT_SOURCE_DIR}/../arduino/CSProp)
file(STRINGS ${library}/library.properties version REGEX "^version=")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(csprop-linux VERSION ${version} LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# glibc finds a module under /usr with no help from ldconfig.
if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
  set(CMAKE_INSTALL_PREFIX /usr CACHE PATH "" FORCE)
endif()
include(GNUInstallDirs)
include(CheckCXXSymbolExists)

set(CMAKE_CXX_STANDARD 14)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_definitions(_FILE_OFFSET_BITS=64 _TIME_BITS=64)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -fno-exceptions -fno-rtti
  -fvisibility=hidden -fstack-protector-strong -ffunction-sections -fdata-sections
  $<$<CONFIG:Release>:-O2>)
# Nothing of the C++ runtime is used, so --as-needed leaves only libc.
add_link_options(LINKER:--as-needed,--gc-sections,-z,relro,-z,now)
add_subdirectory(${library} csprop EXCLUDE_FROM_ALL)

add_library(resolver STATIC src/anchors.cpp src/config.cpp src/gateway.cpp src/resolver.cpp src/text.cpp)
target_link_libraries(resolver PUBLIC csprop)

add_executable(csprop-lookup src/lookup_main.cpp src/record_text.cpp src/report.cpp)
target_link_libraries(csprop-lookup PRIVATE resolver)
install(TARGETS csprop-lookup)

# Other C libraries have no modules.
check_cxx_symbol_exists(__GLIBC__ features.h HAS_GLIBC)
if(HAS_GLIBC)
  add_library(nss_csprop MODULE src/hosts.cpp src/nss.cpp src/pool.cpp)
  set_target_properties(nss_csprop PROPERTIES SUFFIX .so.2)
  target_link_libraries(nss_csprop PRIVATE resolver -pthread)
  target_link_options(nss_csprop PRIVATE LINKER:-soname,libnss_csprop.so.2,-z,nodelete
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/src/nss.map)
  install(TARGETS nss_csprop LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
install(FILES ../docs/linux.md DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/csprop-linux)

add_executable(resolve-names EXCLUDE_FROM_ALL test/resolve_names.cpp)
target_link_libraries(resolve-names PRIVATE -pthread ${CMAKE_DL_LIBS})
if(HAS_GLIBC)
  add_library(strict_calls MODULE EXCLUDE_FROM_ALL test/strict_calls.cpp)
  add_dependencies(resolve-names strict_calls)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT CSProp)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "DNSSEC validation for every program, with no daemon")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The NSS module libnss_csprop and the command csprop-lookup.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS dns-root-data)
include(CPack)
