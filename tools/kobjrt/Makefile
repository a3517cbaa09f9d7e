# SPDX-License-Identifier: GPL-2.0-only
#
# Needs libelf, libarchive and Jansson. O is where the products go.

O ?= .
prefix ?= /usr/local
sbindir ?= $(prefix)/sbin
mandir ?= $(prefix)/share/man
CFLAGS ?= -O2 -g

# Only a goal that compiles reports the lack of a compiler.
found := $(shell ../find-compiler.sh any '$(if $(filter default,$(origin CC)),,$(CC))')
compiler := $(if $(filter 0,$(.SHELLSTATUS)),$(found))
compile = $(or $(compiler),$(error $(found)))

own_flags := -std=gnu23 -D_GNU_SOURCE -Ishim -I../../include -Wall -Wextra -Wno-unused-parameter
objects := $(patsubst %.c,$(O)/%.o,$(wildcard *.c))
headers := $(wildcard *.h shim/linux/*.h) $(addprefix ../../include/kobjrt/,abi.h types.h)

.PHONY: install uninstall clean

$(O)/kobjrt: $(objects)
	$(compile) $(CFLAGS) $(LDFLAGS) -o $@ $^ -larchive -lelf -ljansson $(LDLIBS)

$(O)/%.o: %.c $(headers)
	@mkdir -p $(O)
	$(compile) $(own_flags) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

install: $(O)/kobjrt
	install -D -m 755 $< '$(DESTDIR)$(sbindir)/kobjrt'
	install -D -m 644 kobjrt.8 '$(DESTDIR)$(mandir)/man8/kobjrt.8'

uninstall:
	rm -f '$(DESTDIR)$(sbindir)/kobjrt' '$(DESTDIR)$(mandir)/man8/kobjrt.8'

clean:
	rm -f $(O)/kobjrt $(objects)
