# make run     serves the demo project, with a game to play and the arena attached
# make test    runs the tests, under AddressSanitizer and UBSan; `make test-engines` those on other platforms
# make build   build/bin/backlot, and all that the next two make
# make library build/lib/libbacklot.a and .so, libbacklot-runtime.a and build/bin/arena; it needs no Node.js
# make cli     build/cli/backlot, the command line with no server in it; it needs no Node.js
# make install into PREFIX, under DESTDIR; `make deb` makes a Debian package
# make bench   measures speed against peers and baselines
# make sdk     build/sdk/web, the npm package for web games
# make windows build/sdk/windows, the DLL and the command line; `make sdk` builds it too
# make player  build/player, the package that performs plays in any Babylon.js scene
# make dotnet  build/sdk/dotnet, the C# and Unity package; `make sdk` builds it too
# make fuzz    runs libFuzzer on each parser
# make lint    clang-format, clang-tidy, Biome and tsc; `make format` mends the layout
#
# Each first installs what is missing. BACKLOT_NO_LINK=1 builds only the library and the arena, with no network code.

BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
# How far the static analyzer follows one function. Its own default, 225000, takes about five times as long.
ANALYZER_STEPS ?= 20000
SANITIZERS := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

AGAIN := $(MAKE) --no-print-directory -j$(JOBS)
SANITIZED := $(AGAIN) BUILD=build/sanitized CFLAGS='$(SANITIZERS) -Werror'
# MinGW's isfinite() converts to float in a branch that is never taken, and warns of it. Its gcc spills AVX registers to a
# stack that it has not aligned, so the assembler must make every move an unaligned one.
MINGW := $(AGAIN) BUILD=build/windows PLATFORM=windows CC=x86_64-w64-mingw32-gcc AR=x86_64-w64-mingw32-ar \
	CFLAGS='-O2 -Werror -Wno-float-conversion -Wa,-muse-unaligned-vector-move -DBACKLOT_UNALIGNED_MOVES'
sources = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))

.PHONY: build run player test test-threads test-unit test-api sanitized bench lint format describe clean products unit-programs headers tidy
.PHONY: install deb windows test-engines test-deploy library cli library-products FORCE
.DELETE_ON_ERROR:
.SECONDARY:

build:
	@deploy/install-dependencies $(if $(BACKLOT_NO_LINK),core,build)
	@$(AGAIN) $(if $(BACKLOT_NO_LINK),BUILD=build/no-link) products

library:
	@deploy/install-dependencies $(if $(BACKLOT_NO_LINK),core,client)
	@$(AGAIN) $(if $(BACKLOT_NO_LINK),BUILD=build/no-link) library-products

cli:
	@deploy/install-dependencies client
	@$(AGAIN) $(BUILD)/cli/backlot

run: build
	@examples/run-demo $(BUILD)/bin

player: node_modules/.package-lock.json build/wasm/editor.wasm
	npx vite build web/player --logLevel warn
	node web/generate-types.mjs
	npx tsc -p web/player/tsconfig.types.json
	@# Node's way of finding modules wants the extension.
	@find build/player/types -name '*.d.ts' -exec sed -i -E 's#(from |import |import\()"((\.|@babylonjs/)[^"]*)"#\1"\2.js"#g' {} +

# The web page is first among the goals, so that npm's downloads run beside the compiler.
test:
	@deploy/install-dependencies test
	@$(SANITIZED) build/web/index.html products unit-programs
	@$(MAKE) --no-print-directory test-unit
	@$(MAKE) --no-print-directory test-api
	@$(MAKE) --no-print-directory test-threads

sanitized:
	@deploy/install-dependencies test
	@$(SANITIZED) products

# ONLY=json runs the tests whose file name has that word.
test-unit:
	@deploy/install-dependencies test
	@$(SANITIZED) unit-programs $(if $(ONLY),,headers)
	@$(AGAIN) --keep-going --output-sync $(UNIT_TESTS:%=run-unit/%)

run-unit/%:
	@build/sanitized/tests/$* 2>&1

test-api: sanitized
	@deploy/unpack-servers build/servers nginx
	npx vitest run $(ONLY)

# Unoptimised, since compiling takes longer than the tests do.
test-threads:
	@deploy/install-dependencies test
	@$(AGAIN) BUILD=build/threads CFLAGS='-O0 -g1 -fsanitize=thread' build/threads/bin/backlot build/threads/bin/arena
	BACKLOT_TEST_BUILD=build/threads npx vitest run debugger-control debugger-previews link-restarts live-commits live-stalled

# Under sudo it builds nothing: root may have no Node.js, and would own what it built.
install: $(if $(SUDO_USER),,build)
	@deploy/install $(BUILD) '$(PREFIX)' '$(DESTDIR)'

deb: build
	@deploy/install-dependencies package
	@deploy/debian/build $(BUILD)

sdk: windows

# build/sdk/windows, with MinGW.
windows:
	@deploy/install-dependencies windows
	@$(MINGW) windows-products

# The runtime in other engines and on other systems, against the native one. ONLY=word picks files.
test-engines: sanitized sdk
	@deploy/install-dependencies engines
	@deploy/unpack-servers build/servers nginx
	@$(SANITIZED) build/sanitized/engines/replay build/sanitized/engines/story
	@$(MINGW) windows-tests
	@$(AGAIN) BUILD=build/arm CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar CFLAGS='-O1 -Werror' LDFLAGS=-static build/arm/engines/replay
	npx vitest run --config tests/engines/vitest.config.ts $(ONLY)

# Slow, and needs large packages, so `make test` leaves it out. ONLY=word picks files.
test-deploy: build
	@deploy/install-dependencies deploy
	@deploy/unpack-servers build/servers nginx caddy prometheus
	BACKLOT_TEST_BUILD=$(BUILD) npx vitest run --config tests/deploy/vitest.config.ts $(ONLY)

# Each benchmark prints its figures as ratios to a baseline that it runs too. ONLY=word picks some.
bench: build sdk
	@deploy/install-dependencies bench
	-@deploy/unpack-servers build/servers nginx
	@$(AGAIN) $(filter $(BUILD)/%,$(BENCHMARKS)) $(BUILD)/bench/server/audience $(BUILD)/bench/data/rows $(BUILD)/bench/studio/game
	@for benchmark in $(BENCHMARKS); do case $$benchmark in *.mjs) node $$benchmark ;; *) $$benchmark ;; esac || exit 1; done

# The faults at their full count, of which `make test` runs a few.
.PHONY: test-faults
test-faults: sanitized
	KILLS=200 npx vitest run faults-

# Each target gets SECONDS. ONLY=word,word picks some. FUZZ_STATE keeps the corpus from one run to the next.
.PHONY: fuzz fuzzer
fuzz: fuzzer
	@node tests/fuzz/run.mjs build/fuzz/bin/fuzz $(or $(FUZZ_STATE),build/fuzz/state) $(or $(SECONDS),600) $(ONLY)

# Clang's pointer check also stops at NULL + 0, the end of every empty list here. The tests keep gcc's.
fuzzer:
	@deploy/install-dependencies fuzz
	@$(AGAIN) BUILD=build/fuzz CC=clang build/fuzz/bin/fuzz \
		CFLAGS='$(SANITIZERS) -g1 -fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow'

lint:
	@deploy/install-dependencies lint
	@$(AGAIN) node_modules/.package-lock.json
	@clang-format --dry-run -Werror $(C_FILES)
	@$(AGAIN) --keep-going tidy
	npm run --silent lint

format: node_modules/.package-lock.json
	@clang-format -i $(C_FILES)
	npx biome check --write

# Rewrites the schemas and the reference pages that come from the tables in the code.
describe: build
	$(BUILD)/bin/backlot describe --into .

clean:
	rm -rf build

# C

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wvla -Wstrict-prototypes \
	-Wno-missing-field-initializers
# Without contraction, graph logic gives the same bits on every processor.
LANGUAGE := -std=c11 -ffp-contract=off $(WARNINGS) $(if $(BACKLOT_NO_LINK),-DBACKLOT_NO_LINK)

# A layer sees only the headers of those below it, and examples see only the public ones.
FLAGS_examples := -D_POSIX_C_SOURCE=200809L -Icore/include -Iapi/include
FLAGS_core := -Icore -Icore/include
FLAGS_api := -Iapi -Iapi/include $(FLAGS_core)
FLAGS_server := -Iserver $(FLAGS_api)
FLAGS_tests := -Itests $(FLAGS_server)
# The runtime sees standard C alone. CMakeLists.txt takes the same folders.
RUNTIME_FOLDERS := core api/wire api/link
flags = $(LANGUAGE) $(FLAGS_$(firstword $(subst /, ,$(1)))) $(if $(filter-out $(RUNTIME_FOLDERS:%=%/%) examples/%,$(1)),$(SYSTEM_$(PLATFORM)))
PLATFORM := posix
SYSTEM_posix := -D_GNU_SOURCE
SYSTEM_windows = $(if $(filter api/%,$(1)),-Iapi/hosts/windows/libc -include hosts/windows/libc/libc.h)
# A shared library exports only what BL_API marks.
OBJECT_FLAGS := -fPIC -fno-semantic-interposition -fvisibility=hidden
ABI := $(shell sed -n 's/^.define BL_ABI //p' core/include/backlot/base.h)

PUBLIC_HEADERS := $(wildcard core/include/backlot/*.h api/include/backlot/*.h)
C_FILES := $(sort $(shell find core api server examples tests -name '*.[ch]' -o -name '*.cpp'))
UNIT_TESTS := $(basename $(notdir $(wildcard tests/unit/*$(ONLY)*.c)))
BENCHMARKS := $(patsubst tests/%.c,$(BUILD)/%,$(wildcard tests/bench/*$(ONLY)*.c tests/bench/*$(ONLY)*.mjs))

RUNTIME := $(call objects,$(call sources,$(RUNTIME_FOLDERS)))
ifdef BACKLOT_NO_LINK
HOST := $(call sources,api/hosts/files) $(patsubst %,api/hosts/%.c,platform posix/platform posix/hull default/link default/cache)
LIBRARY_NEEDS := -lqhull_r -lpthread -lm
else
HOST := $(wildcard api/hosts/*.c) $(call sources,$(addprefix api/hosts/,$(PLATFORM) client files default))
LIBRARY_NEEDS := -lcurl -lwslay -lcrypto -lqhull_r -lpthread -lm
products: $(BUILD)/bin/backlot $(BUILD)/bin/backlot-convert $(BUILD)/cli/backlot
endif
LIBRARY := $(RUNTIME) $(call objects,$(HOST))
COMMANDS := $(call objects,$(filter-out api/cli/main.c,$(call sources,api/cli api/intake)))
COMMAND_NEEDS := -lpcre2-8 -lutf8proc $(LIBRARY_NEEDS)
SERVER := $(call objects,$(call sources,server) api/convert/convert.c) $(BUILD)/objects/embedded.o
# The daemon's allocations go through server/support/meter.c, which holds requests to a budget of memory.
METERED := -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free
SERVER_NEEDS := $(METERED) -lmicrohttpd -lwebsockets -lssl -luv -lsqlite3 $(COMMAND_NEEDS)

products: library-products
library-products: $(BUILD)/bin/arena $(addprefix $(BUILD)/lib/,libbacklot.a libbacklot.so libbacklot-runtime.a pkgconfig/backlot.pc)
unit-programs: $(UNIT_TESTS:%=$(BUILD)/tests/%)

# Each of these files is rewritten only when its setting changes, and what depends on it is then built again.
SETTING_flags := $(CC) $(LANGUAGE) $(FLAGS_tests) $(FLAGS_examples) $(OBJECT_FLAGS) $(CFLAGS) $(LDFLAGS)
SETTING_members := $(LIBRARY:$(BUILD)/objects/%=%)
$(BUILD)/settings/%: FORCE
	@mkdir -p $(@D)
	@printf '%s\n' '$(subst ','\'',$(SETTING_$*))' >$@.$$$$; cmp -s $@.$$$$ $@ && rm $@.$$$$ || mv $@.$$$$ $@

$(BUILD)/objects/%.o: %.c $(BUILD)/settings/flags
	@mkdir -p $(@D)
	@echo "compile $<"
	@$(CC) $(call flags,$<) $(CFLAGS) $(OBJECT_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/lib/libbacklot.a: $(LIBRARY)
$(BUILD)/lib/libbacklot-runtime.a: $(RUNTIME)
$(BUILD)/lib/libbacklot.a $(BUILD)/lib/libbacklot-runtime.a: $(BUILD)/settings/members
	@mkdir -p $(@D)
	@rm -f $@ && $(AR) qcs $@ $(filter %.o,$^)

$(BUILD)/engines/replay: $(BUILD)/objects/tests/engines/replay.o $(BUILD)/lib/libbacklot-runtime.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ -lm -o $@

$(BUILD)/engines/story: $(BUILD)/objects/tests/engines/story.o $(BUILD)/lib/libbacklot.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARY_NEEDS) -o $@

$(BUILD)/lib/libbacklot.so: $(LIBRARY) $(BUILD)/settings/members
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,libbacklot.so.$(ABI) $(LIBRARY) $(LIBRARY_NEEDS) -o $@.$(ABI)
	@ln -sf libbacklot.so.$(ABI) $@

# Its paths are relative to itself, so include/ and lib/ can be copied anywhere together.
$(BUILD)/lib/pkgconfig/backlot.pc: $(PUBLIC_HEADERS) Makefile
	@mkdir -p $(@D) $(BUILD)/include/backlot
	@cp $(PUBLIC_HEADERS) $(BUILD)/include/backlot
	@printf '%s\n' 'prefix=$${pcfiledir}/../..' 'includedir=$${prefix}/include' 'libdir=$${prefix}/lib' '' \
		'Name: backlot' 'Description: Live gameplay data and an animation debugger for games' \
		"Version: $$(sed -n 's/^#define BL_VERSION "\(.*\)"/\1/p' core/include/backlot/base.h)" \
		'Cflags: -I$${includedir}' 'Libs: -L$${libdir} -lbacklot' 'Libs.private: $(LIBRARY_NEEDS)' >$@

$(BUILD)/bin/backlot: $(SERVER) $(COMMANDS) $(BUILD)/lib/libbacklot.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(SERVER_NEEDS) -o $@

# The server runs it for each FBX or BVH file, so that Assimp is never in the server's own process.
$(BUILD)/bin/backlot-convert: $(call objects,$(call sources,api/convert)) $(BUILD)/lib/libbacklot.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ -lassimp -lz -lcrypto -lm -o $@

$(BUILD)/cli/backlot: $(call objects,api/cli/main.c) $(COMMANDS) $(BUILD)/lib/libbacklot.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(COMMAND_NEEDS) -o $@

$(BUILD)/bin/arena: $(call objects,$(call sources,examples/arena)) $(BUILD)/lib/libbacklot.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARY_NEEDS) -o $@

$(BUILD)/tests/%: $(BUILD)/objects/tests/unit/%.o $(call objects,$(call sources,tests/unit/support tests/rigs)) \
		$(BUILD)/lib/libbacklot.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ -lcmocka -lcjson $(LIBRARY_NEEDS) -o $@

# This one proves that the runtime is enough for a debugger, so it links nothing else of Backlot's.
$(BUILD)/tests/link_story: $(call objects,tests/unit/link_story.c $(patsubst %,tests/unit/support/%.c,unit allocator memory_host)) \
		$(BUILD)/lib/libbacklot-runtime.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ -lcmocka -lm -o $@

FUZZ_TARGETS := $(call objects,$(call sources,tests/fuzz/targets) $(patsubst %,api/convert/program/%.c,ascii binary copy curves objects repairs takes) \
	$(patsubst %,api/intake/%.c,names secrets unicode) server/net/frame_reader.c)

# These check data against its schema, as only the server and the command line do.
CHECKING := $(addprefix $(BUILD)/,tests/schemas tests/fuzz_cases bin/fuzz bench/data/rows)
$(CHECKING): $(call objects,api/intake/checker.c api/intake/regex.c)
$(CHECKING): LIBRARY_NEEDS += -lpcre2-8 $(BUILD)/lib/libbacklot.a -lm

# Clang takes minutes to instrument the pose kernels, which parse nothing.
$(patsubst %,build/fuzz/objects/core/animation/pose/%.o,avx2 simd128 portable): override CC := cc
$(patsubst %,build/fuzz/objects/core/animation/pose/%.o,avx2 simd128 portable): override CFLAGS := -O2 -g

$(BUILD)/bin/fuzz: $(BUILD)/objects/tests/fuzz/main.o $(FUZZ_TARGETS) $(BUILD)/lib/libbacklot.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ -lz -lutf8proc $(LIBRARY_NEEDS) -o $@

$(BUILD)/tests/fuzz_cases: $(call objects,tests/unit/fuzz_cases.c tests/unit/support/unit.c) $(FUZZ_TARGETS) \
		$(BUILD)/lib/libbacklot.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ -lcmocka -lz -lutf8proc $(LIBRARY_NEEDS) -o $@

# Each public header compiles alone, as C and as C++, with no private header in reach.
headers: $(PUBLIC_HEADERS:%=$(BUILD)/headers/%.passed)

$(BUILD)/headers/%.passed: % $(PUBLIC_HEADERS)
	@mkdir -p $(@D)
	@$(CC) $(LANGUAGE) -Werror -Icore/include -Iapi/include -fsyntax-only -x c $<
	@$(CXX) -std=c++11 -Wall -Wextra -Wpedantic -Werror -Icore/include -Iapi/include -fsyntax-only -x c++ $<
	@touch $@

$(BUILD)/bench/%: $(BUILD)/objects/tests/bench/%.o $(call objects,$(call sources,tests/bench/support tests/rigs)) \
		$(BUILD)/lib/libbacklot.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ -lcjson $(LIBRARY_NEEDS) -o $@

$(BUILD)/bench/server/audience: $(BUILD)/objects/tests/bench/server/audience.o
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@

tidy: $(patsubst %,$(BUILD)/tidy/%.passed,$(filter-out $(if $(wildcard build/godot/*.h),,%/godot/native/engine.c),$(filter %.c,$(C_FILES))))

WINDOWS_TIDY := $(patsubst %,$(BUILD)/tidy/%.passed,$(call sources,api/hosts/windows tests/engines/windows))
$(WINDOWS_TIDY): PLATFORM := windows
$(WINDOWS_TIDY): override CC := x86_64-w64-mingw32-gcc -Wno-float-conversion
$(WINDOWS_TIDY): TIDY_TARGET := --target=x86_64-w64-mingw32 --sysroot=/usr/x86_64-w64-mingw32

$(BUILD)/tidy/%.passed: % .clang-tidy Makefile
	@mkdir -p $(@D)
	@echo "tidy $<"
	@$(CC) $(call flags,$<) -Werror -fsyntax-only -MMD -MP -MT $@ -MF $@.d $<
	@clang-tidy --quiet $< -- $(TIDY_TARGET) $(call flags,$<) -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_STEPS) \
		2>$@.log || { cat $@.log; exit 1; }
	@touch $@

-include $(shell find $(BUILD)/objects $(if $(filter tidy,$(MAKECMDGOALS)),$(BUILD)/tidy) -name '*.d' 2>/dev/null)

# Windows, under $(MINGW)

ifeq ($(PLATFORM),windows)
WINDOWS := build/sdk/windows
IMPORTS := $(WINDOWS)/lib/backlot.lib
WINDOWS_NEEDS := -s -static-libgcc -lwinhttp -lbcrypt -lws2_32 -lnormaliz
PROGRAM_NEEDS := $(BUILD)/objects/manifest.o -Wl,--stack,8388608 $(WINDOWS_NEEDS)
$(LIBRARY): private OBJECT_FLAGS += -DBL_BUILD_SHARED

.PHONY: windows-products windows-tests
windows-products: $(addprefix $(WINDOWS)/bin/,backlot.dll backlot.exe arena.exe) \
	$(addprefix $(WINDOWS)/include/backlot/,$(notdir $(PUBLIC_HEADERS)))
windows-tests: $(addprefix $(BUILD)/engines/,replay.exe story.exe helper.exe)

vpath backlot/%.h core/include api/include
$(WINDOWS)/include/%.h: %.h
	@install -Dm644 $< $@

$(BUILD)/objects/manifest.o: api/hosts/windows/program.manifest
	@mkdir -p $(@D)
	@echo '1 24 "$<"' | $(CC:gcc=windres) -o $@

$(WINDOWS)/bin/backlot.dll $(IMPORTS) &: $(LIBRARY) $(BUILD)/settings/members
	@mkdir -p $(WINDOWS)/bin $(WINDOWS)/lib
	@$(CC) -shared $(LIBRARY) $(WINDOWS_NEEDS) -Wl,--out-implib,$(IMPORTS) -o $(WINDOWS)/bin/backlot.dll

# Windows composes and folds names itself, in place of utf8proc.
$(WINDOWS)/bin/backlot.exe: $(call objects,api/cli/main.c) $(filter-out %/intake/unicode.o %/intake/regex.o,$(COMMANDS)) $(BUILD)/lib/libbacklot.a
$(WINDOWS)/bin/arena.exe: $(call objects,$(call sources,examples/arena)) $(IMPORTS)
$(BUILD)/engines/replay.exe: $(call objects,tests/engines/replay.c) $(BUILD)/lib/libbacklot-runtime.a
$(BUILD)/engines/story.exe: $(call objects,tests/engines/story.c) $(IMPORTS)
$(BUILD)/engines/helper.exe: $(call objects,tests/engines/windows/helper.c) $(BUILD)/lib/libbacklot.a
$(BUILD)/engines/helper.exe: PROGRAM_NEEDS += -lcrypt32

%.exe: $(BUILD)/objects/manifest.o
	@mkdir -p $(@D)
	@$(CC) $(filter-out $<,$^) $(PROGRAM_NEEDS) -o $@
endif

# The runtime as WebAssembly, which exports what BL_FLAT marks. The editor's also has api/engines/web/editor.

WASM := build/wasm/backlot.wasm build/wasm/editor.wasm
WASM_CC ?= clang --target=wasm32-wasi
WASM_OBJECTS := $(patsubst %.c,build/wasm/%.o,$(call sources,$(RUNTIME_FOLDERS) api/engines/web))
# What runs each frame is compiled for speed, and the rest for size.
WASM_HOT := %/pose/simd128.c %/pose/ik.c %/pose/joints.c %/animator/update.c %/animator/pose.c %/animator/mixing.c %/skin.c
WASM_WARM := $(addprefix core/animation/,pose/% animator/% nodes/%) core/base/% api/engines/web/flat/%
wasm_level = $(if $(filter $(WASM_HOT),$(1)),-O2,$(if $(filter $(WASM_WARM),$(1)),-Os,-Oz)) \
	-fno-unroll-loops -fno-vectorize

.PHONY: wasm sdk
sdk:
	@deploy/install-dependencies wasm
	@$(AGAIN) build/sdk/web/package.json

build/sdk/web/package.json: $(WASM) node_modules/.package-lock.json docs/web-games.md $(wildcard api/*.yaml api/schemas/* \
		api/engines/web/*.* api/engines/web/src/*)
	@rm -rf $(@D)
	node web/generate-types.mjs
	npx tsc -p api/engines/web/tsconfig.build.json
	node api/engines/web/pack.mjs

wasm:
	@deploy/install-dependencies wasm
	@$(AGAIN) $(WASM)

build/wasm/%.o: %.c
	@mkdir -p $(@D)
	@echo "compile $< to WebAssembly"
	@$(WASM_CC) $(call flags,$<) $(call wasm_level,$<) -msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext \
		-DBACKLOT_NO_TOOLS -DBL_API= -fvisibility=hidden -Wno-sign-conversion -Wno-enum-float-conversion -MMD -MP -c $< -o $@

# With the stack first, an overflow traps. Under 2 GiB, JavaScript reads no pointer as negative.
build/wasm/backlot.wasm: $(filter-out build/wasm/api/engines/web/editor/%,$(WASM_OBJECTS))
build/wasm/editor.wasm: $(WASM_OBJECTS)
$(WASM):
	@$(WASM_CC) -mexec-model=reactor $^ -o $@ \
		-Wl,--export-dynamic,--strip-all,--compress-relocations,--stack-first,-z,stack-size=1048576,--max-memory=2147483648
	@wasm-opt -Os $(addprefix --enable-,simd bulk-memory nontrapping-float-to-int sign-ext) $@ -o $@

-include $(WASM_OBJECTS:.o=.d)

# The C# package: its sources, and the runtime with the glue as one native library for each system.

DOTNET := build/sdk/dotnet
DOTNET_PLUGINS := $(DOTNET)/Plugins/x86_64
DOTNET_OBJECTS := $(RUNTIME) $(call objects,$(call sources,api/engines/dotnet/native))

.PHONY: dotnet
sdk: dotnet
dotnet:
	@deploy/install-dependencies core
	@deploy/install-dependencies windows
	@$(AGAIN) BUILD=build $(DOTNET)/package.json $(DOTNET_PLUGINS)/libbacklot_native.so
	@$(MINGW) $(DOTNET_PLUGINS)/backlot_native.dll

$(DOTNET)/package.json: $(shell find api/engines/dotnet/package) docs/csharp.md LICENSE core/include/backlot/base.h
	@rm -rf $(@D)/Runtime $(@D)/Unity && mkdir -p $(@D)
	@cp -R api/engines/dotnet/package/. LICENSE $(@D)
	@cp docs/csharp.md $(@D)/README.md
	@sed -i "s/0\.0\.0/$$(sed -n 's/^#define BL_VERSION "\(.*\)"/\1/p' core/include/backlot/base.h)/" $@

$(DOTNET_PLUGINS)/libbacklot_native.so: $(DOTNET_OBJECTS)
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -shared -s -Wl,-Bsymbolic,--no-undefined $^ -lm -o $@

# It exports each function that C# declares, and does not link if one is missing.
$(DOTNET_PLUGINS)/backlot_native.dll: api/engines/dotnet/package/Runtime/Native.cs $(DOTNET_OBJECTS)
	@mkdir -p $(@D)
	@{ echo EXPORTS; sed -n 's/.* extern .* \(bl_[a-z_]*\)(.*/\1/p' $<; } >$(BUILD)/backlot_native.def
	@$(CC) $(CFLAGS) $(LDFLAGS) -shared -s -static-libgcc $(BUILD)/backlot_native.def $(DOTNET_OBJECTS) -o $@

# The Godot addon. Its C is compiled against the header that Godot itself writes, so without Godot there is no addon.

GODOT_ADDON := build/sdk/godot/addons/backlot
GODOT_HEADER := build/godot/gdextension_interface.h
GODOT_OBJECTS := $(call objects,$(call sources,api/engines/godot) $(patsubst %,api/engines/web/flat/%.c,flat link character poses project))
GODOT_LINUX := BUILD=build/godot/linux CFLAGS=-O2 $(GODOT_ADDON)/bin/libbacklot.linux.x86_64.so

.PHONY: godot godot-linux godot-if-possible
sdk test-engines: godot-if-possible
godot-if-possible:
	@if deploy/unpack-godot build/godot/engine; then $(MAKE) --no-print-directory godot; \
		else echo "Godot can't be had, so its addon is left out."; fi

godot: godot-linux
	@deploy/install-dependencies windows
	@$(MINGW) $(GODOT_ADDON)/bin/backlot.windows.x86_64.dll

godot-linux:
	@deploy/install-dependencies core
	@deploy/unpack-godot build/godot/engine
	@$(AGAIN) $(GODOT_LINUX)
	@rm -f $(GODOT_ADDON)/*.gd && cp api/engines/godot/addon/* LICENSE $(GODOT_ADDON)
	@cp docs/godot.md $(GODOT_ADDON)/README.md

$(GODOT_HEADER): build/godot/engine/godot
	@cd $(@D) && timeout 300 engine/godot --headless --dump-gdextension-interface >/dev/null

%/api/engines/godot/native/engine.o %/api/engines/godot/native/engine.c.passed: FLAGS_api += -isystem $(dir $(GODOT_HEADER))
$(BUILD)/objects/api/engines/godot/native/engine.o: $(GODOT_HEADER)
$(GODOT_OBJECTS): OBJECT_FLAGS += -include engines/godot/native/flat_calls.h

$(GODOT_ADDON)/bin/%: $(GODOT_OBJECTS) $(BUILD)/lib/libbacklot-runtime.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -shared -s $^ -lm -o $@ $(if $(filter %.so,$@),-Xlinker -Bsymbolic -z defs,-static-libgcc)

# What the binary carries

node_modules/.package-lock.json: package-lock.json
	npm $(if $(wildcard node_modules),install --no-save,ci) --no-audit --no-fund
	@touch $@

build/web/index.html: node_modules/.package-lock.json $(WASM) $(shell find web examples/play api/engines/web/src -type f)
	npx vite build web --logLevel warn
	npx vite build examples/play --logLevel warn

EMBEDDED := $(shell find migrations examples/demo/project api/schemas api/*.yaml 2>/dev/null)

$(BUILD)/objects/embedded.o: server/embed.mjs server/support/embedded.h build/web/index.html $(EMBEDDED) $(BUILD)/settings/flags
	@mkdir -p $(@D)
	@node server/embed.mjs $(@:.o=.c) migrations=migrations demo=examples/demo/project web=build/web \
		'api=api:\.yaml$$|^schemas/'
	@$(CC) -std=c11 -Iserver -fPIC -c $(@:.o=.c) -o $@
