/* Lays the code that the hook runs side by side. The kernel maps a program in large pieces, so code that is
   scattered over all of it costs the hook more memory. A pattern that stops matching costs only that. */
SECTIONS {
  .text.hook : {
    *crt*.o(.text .text.*)
    *(.text.main .text.*5sayso4main* .text.*5sayso4hook* .text.*5sayso5input* .text.*5sayso6submit*)
    *(.text.*5sayso6launch* .text.*5sayso6system*)
    *(.text.*sayso_agents4find* .text.*sayso_agents5agent* .text.*sayso_agents7dialect* .text.*sayso_agents8adapters*)
    *(.text.*sayso_gate3api5agent* .text.*sayso_gate6client* .text.*sayso_gate4home* .text.*sayso_effects4call*)
    *(.text.*___rust_* .text.*lang_start* .text.*raw_vec* .text.*3sip*)
    *libstd-*(.text.*) *libcore-*(.text.*) *liballoc-*(.text.*) *libinterprocess-*(.text.*)
    *libserde_json-*(.text.*) *libitoa-*(.text.*) *libindexmap-*(.text.*) *libhashbrown-*(.text.*)
    *libc.a:*(.text .text.*)
  }
} INSERT AFTER .text;
