# The C library, installation and the source archive.

PREFIX ?= /usr/local
SONAME := libsimverify.so.1
LIBRARY_OBJECTS := $(call objects,library) $(CORE_OBJECTS)
LIBRARIES := $(BUILD)/libsimverify.a $(BUILD)/$(SONAME)
OBJCOPY ?= objcopy
DIST_FOLDER ?= .

DISTRIBUTED := .ci .clang-format .clang-tidy .flake8 .gitignore CHANGELOG.md LICENSE Makefile \
	README.md base benchmarks capture compare docs driver environment.yml examples golden include library make packaging \
	readers results/.gitignore run_all.sh scripts tests

.PHONY: install uninstall dist
all: $(LIBRARIES)

$(BUILD)/$(SONAME): $(LIBRARY_OBJECTS) packaging/exports.map
	@echo "link $@"
	@$(LINK) -shared -Wl,-soname,$(SONAME) -Wl,--version-script=packaging/exports.map \
		-Wl,--as-needed -o $@ $(LIBRARY_OBJECTS) $(LIBS)

# One object with only the public names left global, so that ours cannot clash with a user's.
$(BUILD)/libsimverify.a: $(LIBRARY_OBJECTS)
	@echo "link $@"
	@$(CC) $(if $(filter -flto%,$(CFLAGS)),$(CFLAGS) -flinker-output=nolto-rel) -r -nostdlib -Wl,-d \
		-o $(BUILD)/obj/simverify.o $^
	@$(OBJCOPY) --wildcard --keep-global-symbol='simverify_*' $(BUILD)/obj/simverify.o
	@rm -f $@
	@$(AR) rcs $@ $(BUILD)/obj/simverify.o

INSTALL_SCRIPT = BUILD=$(call quote,$(BUILD)) VERSION=$(VERSION) SONAME=$(SONAME) \
	PREFIX=$(call quote,$(PREFIX)) DESTDIR=$(call quote,$(DESTDIR)) \
	H5DIFF_LINK=$(call quote,$(H5DIFF_LINK)) scripts/install.sh

# nvcc takes only -L and -l among the linker's flags.
install: all
	@PRIVATE_LIBS=$(call quote,$(filter -L% -l%,$(LIBS))) $(INSTALL_SCRIPT) install

uninstall:
	@$(INSTALL_SCRIPT) uninstall

dist:
	tar --sort=name --owner=0 --group=0 --exclude=__pycache__ --exclude=.hypothesis \
		--transform='s,^,simverify-$(VERSION)/,S' \
		-czf $(call quote,$(DIST_FOLDER))/simverify-$(VERSION).tar.gz $(DISTRIBUTED)
