# The same targets run under libFuzzer, and under `stress` for the tests.
add_library(fuzz_targets OBJECT targets.c formats.c commands.c bundle_posix.c ../cli/commands.c)
set_source_files_properties(bundle_posix.c requests_posix.c stress.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
target_include_directories(fuzz_targets PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fuzz_targets PUBLIC libinquest)

add_library(fuzz_server STATIC upload.c requests_posix.c)
target_link_libraries(fuzz_server PRIVATE server)
target_link_libraries(fuzz_targets PUBLIC fuzz_server)

add_executable(stress stress.c)
target_link_libraries(stress PRIVATE fuzz_targets)
target_link_options(stress PRIVATE -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc)

if(INQUEST_FUZZ)
  # Tracing comparisons guides the fuzzer through binary parsers. Elsewhere it only takes half of the time.
  file(GLOB_RECURSE untraced ../src/report/*.c ../src/codes/*.c ../src/base/*.c ../src/knowledge/*.c ../src/group/*.c
       ../src/model/*.c ../src/read/text/*.c ../src/read/records/*.c ../src/input/decode.c)
  set_source_files_properties(${untraced} TARGET_DIRECTORY libinquest
                              PROPERTIES COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)
  target_compile_options(fuzz_targets PRIVATE -fno-sanitize-coverage=trace-cmp)
  target_compile_definitions(server PRIVATE __SANITIZE_ADDRESS__) # as GCC does
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
