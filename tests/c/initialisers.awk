# Reads touchup.h, and writes FOR_EACH_INITIALISER(X). For each struct that starts with `size`, that expands to
# X(type, macro, function, fields), where `fields` is a FIELD(type, field) for each field.

BEGIN { print "#define FOR_EACH_INITIALISER(X) \\" }

/^typedef struct \{/ { count = 0 }

/^    [^ \/].*;$/ {
    fields[++count] = $NF
    gsub(/^\*+|\[.*|;/, "", fields[count])
}

/^\} Touchup.*;$/ && count > 0 && fields[1] == "size" {
    type = words = substr($2, 1, length($2) - 1)
    gsub(/[A-Z]/, "_&", words)
    words = substr(words, 2)
    printf "    X(%s, %s_INIT, %s_init,", type, toupper(words), tolower(words)
    for (i = 1; i <= count; i++) printf " FIELD(%s, %s)", type, fields[i]
    print ") \\"
}

/^\}/ { count = 0 }

END { print "" }
