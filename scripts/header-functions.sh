#!/bin/sh
# Lists the functions that include/touchup.h declares, one a line, sorted.
set -eu
sed -n 's/^[A-Za-z].*[ *]\(touchup_[a-z0-9_]*\)(.*/\1/p' include/touchup.h | LC_ALL=C sort
