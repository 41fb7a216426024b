# A short front to CMake. OPTIONS holds further -D options for it.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PREFIX ?= /usr/local
MAKEFLAGS += --no-print-directory
comma := ,
.NOTPARALLEL:
.PHONY: all demo test bench lint clean test-address test-thread test-generic test-arm test-browser
.PHONY: mpi test-mpi test-long fuzz
.PHONY: installable install package python test-install

# Slow tests that start no threads, and those that add nothing about vector code.
SOLO = 'test_(edges|io_|macrocell|rule|counting|window)|^cli$$'
SCALAR = 'test_(faults|threads|io_states|macrocell|hash|universe|counting|window|cuda)|^cli$$|^view$$'

# $(call build,FOLDER,CMAKE OPTIONS,TARGET)
build = cmake -S . -B $1 --log-level=WARNING $(OPTIONS) $2 && cmake --build $1 -j $(JOBS) -t $3
# $(call check,FOLDER,CMAKE OPTIONS,CTEST OPTIONS)
check = scripts/packages build python test && $(call build,$1,-DVIVACE_TESTS=ON $2,all) && \
	ctest --test-dir $1 -j $(JOBS) --output-on-failure $3

all:
	@scripts/packages build
	@$(call build,build,,vivace)

demo: all
	build/vivace run examples/acorn.rle -n 5206

mpi:
	@scripts/packages build mpi
	@$(call build,build,,vivace vivace-mpi)

python:
	@scripts/packages build python
	@$(call build,build,,python-package)

installable:
	@scripts/packages build install
	@$(call build,build,,installable)

install:
	@OPTIONS='$(OPTIONS)' DESTDIR='$(DESTDIR)' scripts/install '$(PREFIX)'

package: installable
	@scripts/packages package
	cd build && rm -f *.deb && cpack

test-install:
	@scripts/packages build install package pip python test test-install
	/usr/bin/python3 -B -m pytest -q -p no:cacheprovider tests/install

test:
	@$(call check,build)

# CASES=20 is over 100,000 differential cases. Each SEED gives other ones.
CASES ?= 20
SEED ?= 0
test-long:
	@scripts/packages build test
	@$(call build,build,-DVIVACE_TESTS=ON,test_engines test_faults)
	VIVACE_CASES=$(CASES) VIVACE_SEED=$(SEED) build/tests/test_engines
	VIVACE_CASES=$(CASES) build/tests/test_faults

test-mpi: mpi
	@scripts/packages test
	/usr/bin/python3 -B -m pytest -q -p no:cacheprovider tests/mpi

test-address:
	@$(call check,build-address,-DVIVACE_CUDA=OFF -DVIVACE_SANITIZE=address$(comma)undefined)

# Each of TARGETS, or of all, for DURATION seconds.
DURATION ?= 60
fuzz:
	@scripts/packages build test fuzz
	@$(call build,build-fuzz,-DCMAKE_C_COMPILER=clang -DVIVACE_TESTS=ON -DVIVACE_FUZZ=ON \
		-DVIVACE_CUDA=OFF -DVIVACE_SANITIZE=address$(comma)undefined,fuzzers)
	/usr/bin/python3 -B tests/fuzz/run.py build-fuzz/tests/fuzz $(TARGETS) -max_total_time=$(DURATION)

test-thread:
	@$(call check,build-thread,-DVIVACE_CUDA=OFF -DVIVACE_SANITIZE=thread,-E $(SOLO))

test-generic:
	@$(call check,build-generic,-DVIVACE_CUDA=OFF -DVIVACE_GENERIC_VECTORS=ON,-E $(SCALAR))

test-arm:
	@scripts/packages arm
	@scripts/arm-libraries build-arm/libraries
	@$(call check,build-arm,-DVIVACE_CUDA=OFF --toolchain cmake/arm64.cmake,-E $(SCALAR))

test-browser: all node_modules
	@scripts/packages browser
	node --test tests/browser/viewer.test.js

node_modules: package-lock.json
	@scripts/packages node
	npm ci --no-audit --no-fund
	@touch $@

bench:
	@scripts/packages build python bench mpi
	@$(call build,build,,all)
	@/usr/bin/python3 -B bench/run.py $(TABLES)

lint: node_modules
	@scripts/packages build python test lint mpi
	@cmake -S . -B build --log-level=WARNING $(OPTIONS) -DVIVACE_TESTS=ON
	scripts/lint

clean:
	rm -rf build build-* node_modules
