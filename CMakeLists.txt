# For a game that embeds Backlot:
#
#     add_subdirectory(backlot)
#     target_link_libraries(game PRIVATE backlot::runtime)
#
# backlot::runtime needs the C library alone, and a host of your own. With -DBACKLOT_POSIX_HOST=ON there is also
# backlot::posix, which adds bl_link_create(). The Makefile builds everything else. Neither lists files: both take
# whatever is in these folders.
cmake_minimum_required(VERSION 3.16)
project(backlot LANGUAGES C)

option(BACKLOT_POSIX_HOST "Builds backlot::posix, which needs libcurl, OpenSSL, wslay and qhull" OFF)

function(backlot_library name)
    list(TRANSFORM ARGN APPEND "/*.c" OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    list(FILTER sources EXCLUDE REGEX "/api/hosts/windows/")
    add_library(backlot-${name} STATIC ${sources})
    add_library(backlot::${name} ALIAS backlot-${name})
    target_include_directories(backlot-${name} PUBLIC core/include api/include PRIVATE core api)
    set_target_properties(backlot-${name} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
                          C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
    # Recordings replay to the same bits only if no arithmetic is fused or reordered, whatever the game's own flags say.
    target_compile_options(backlot-${name} PRIVATE -fno-fast-math -ffp-contract=off)
endfunction()

backlot_library(runtime core api/wire api/link)
find_library(BACKLOT_LIBM m)
if(BACKLOT_LIBM)
    target_link_libraries(backlot-runtime PRIVATE m)
endif()

if(BACKLOT_POSIX_HOST)
    find_package(CURL REQUIRED)
    find_package(OpenSSL REQUIRED)
    find_package(Threads REQUIRED)
    backlot_library(posix api/hosts)
    target_compile_definitions(backlot-posix PRIVATE _GNU_SOURCE)
    target_link_libraries(backlot-posix PUBLIC backlot::runtime
                          PRIVATE CURL::libcurl OpenSSL::Crypto wslay qhull_r Threads::Threads)
endif()
