LAUNCHER ?= oclgrind
OPENCL_CFLAGS ?=
OPENCL_LIBS ?= -lOpenCL

SAMPLE_LINK = $(SAMPLE_HOST_LINK)
SAMPLE_LIBS = $(OPENCL_LIBS)

# The program carries its kernel as one preprocessed source, so it runs from any directory.
$(SAMPLE_PROGRAMS:%=%.cl): $(SAMPLE_BIN)/%.cl: $(SAMPLE_SOURCE)/%/kernel.h \
		$(SAMPLE_DEPENDS) | $(AFTER_SETUP)
	@mkdir -p $(@D)
	$(CC) -E -P -x c -DDIALECT_OPENCL -I$(SAMPLE_SOURCE) -o $@ $<

$(SAMPLE_PROGRAMS:%=%.inc): %.inc: %.cl
	od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@

$(SAMPLE_DEVICE_OBJECTS): $(SAMPLE_BIN)/%-device.o: $(SAMPLE_SOURCE)/device/opencl.c \
		$(SAMPLE_BIN)/%.inc $(SAMPLE_DEPENDS) | $(AFTER_SETUP)
	$(SAMPLE_COMPILE) $(OPENCL_CFLAGS) -I$(SAMPLE_BIN) -DKERNEL_BYTES_FILE='"$*.inc"' -o $@ $<
