NVCC ?= $(or $(shell command -v nvcc),$(wildcard /usr/local/cuda/bin/nvcc),nvcc)
NVCCFLAGS ?= -O2

# GPGPU-Sim replaces libcudart at run time, so the runtime must be shared.
# Forwarding lets options such as -Wl,-rpath through to the host compiler.
SAMPLE_LINK = $(NVCC) $(NVCCFLAGS) --cudart shared --forward-unknown-to-host-compiler $(LDFLAGS)
SAMPLE_LIBS =

$(SAMPLE_DEVICE_OBJECTS): $(SAMPLE_BIN)/%-device.o: $(SAMPLE_SOURCE)/device/cuda.cu \
		$(SAMPLE_DEPENDS) | $(AFTER_SETUP)
	@mkdir -p $(@D)
	$(NVCC) $(NVCCFLAGS) -I$(SAMPLE_SOURCE) $(SAMPLE_KERNEL) -c -o $@ $<
