# Builds the program. CC, CPPFLAGS, CFLAGS and LDFLAGS are the user's; what must be set is below.

PACKAGES := hdf5 yaml-0.1 jansson libxxhash libdeflate zlib libzstd liblzma liblzf

# Asked once, and only when first needed, which is after `setup` has run.
# conda-forge's pkg-config would search $PREFIX in place of the active environment.
unexport PREFIX
lazy = $(eval $(1) = $$(eval $(1) := $$$$(shell unset PREFIX; $(2)))$$($(1)))
$(call lazy,HDF5_CFLAGS,$(PKG_CONFIG) --cflags hdf5 | sed 's/-I/-isystem /g')
$(call lazy,HDF5_LIBS,scripts/link-flags.sh hdf5)
$(call lazy,PACKAGE_CFLAGS,$(PKG_CONFIG) --cflags $(PACKAGES) | sed 's/-I/-isystem /g')
$(call lazy,PACKAGE_LIBS,scripts/link-flags.sh $(PACKAGES))
export PKG_CONFIG

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wno-format-nonliteral -Wvla -Wno-missing-field-initializers
ifdef WERROR
WARNINGS += -Werror
endif

SOURCE_FLAGS = -std=c11 -I. -Iinclude -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DH5_USE_110_API \
	-DSIMVERIFY_VERSION='"$(VERSION)"' $(PACKAGE_CFLAGS) -fopenmp-simd $(WARNINGS)

# These come last: scalar and vector code must round alike and see NaN, whatever CFLAGS says.
EXACT_MATH := -fno-fast-math -ffp-contract=off -fno-math-errno

COMPILE = $(CC) $(SOURCE_FLAGS) -fPIC -fvisibility=hidden $(CPPFLAGS) $(CFLAGS) $(EXACT_MATH)
LINK = $(CC) $(filter-out -ffast-math -Ofast,$(CFLAGS)) $(LDFLAGS)
# bzip2 has no pkg-config file in Debian. Elsewhere it lies beside the other libraries.
LIBS = $(PACKAGE_LIBS) -lbz2 -lm -ldl -lpthread $(LDLIBS)

sources = $(sort $(shell find $(1) -name "*.c"))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(call sources,$(1)))

CORE_OBJECTS := $(call objects,base compare readers)
DRIVER_OBJECTS := $(call objects,driver)

$(PROGRAM): $(DRIVER_OBJECTS) $(CORE_OBJECTS)
	@echo "link $@"
	@$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	@echo "compile $<"
	@mkdir -p $(@D)
	@$(COMPILE) -MMD -MP -c -o $@ $<

# Rewritten only when the flags change, which then rebuilds everything.
$(BUILD)/flags: FORCE | $(AFTER_SETUP)
	@$(PKG_CONFIG) --print-errors --exists $(PACKAGES) || \
		{ echo 'A library is missing; `make setup` installs it or says how.' >&2; exit 1; }
	@mkdir -p $(@D)
	@flags=$(call quote,$(COMPILE) $(LINK) $(LIBS)); \
		[ "$$(cat $@ 2>/dev/null)" = "$$flags" ] || printf '%s\n' "$$flags" >$@

-include $(shell find $(BUILD)/obj -name "*.d" 2>/dev/null)

$(BUILD)/obj/driver/report/page.o: driver/report/page.css
