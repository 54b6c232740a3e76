# Gives the messages of an unload file as a get with no property options receives them, for the queue's
# PROPCTL in the variable propctl. Properties stand in a first MQRFH2, in ASCII and little-endian.
# NONE drops them. So does COMPAT, the default, unless one is in the folder mcd, jms, usr or mqext.
function byte(at) {
    return index(DIGITS, substr(hex, 2 * at + 1, 1)) * 16 + index(DIGITS, substr(hex, 2 * at + 2, 1))
}

function number(at) {
    return byte(at) + 256 * byte(at + 1)
}

function loses_properties() {
    return field["FMT"] ~ /^MQHRF2/ && (propctl == "NONE" ||
        propctl == "COMPAT" && substr(hex, 1, 2 * number(8)) !~ /3C(6D6364|6A6D73|757372|6D71657874)/)
}

function end_message(    i) {
    if (fields == 0)
        return
    if (loses_properties()) {
        field["ENC"] = number(12)
        field["CCS"] = number(16)
        field["FMT"] = ""
        for (i = 20; i < 28; i++)
            field["FMT"] = field["FMT"] sprintf("%c", byte(i))
        hex = substr(hex, 2 * number(8) + 1)
    }
    for (i = 1; i <= fields; i++)
        print "A " code[i] " " field[code[i]]
    for (i = 1; i == 1 || i <= length(hex); i += 50)
        print "X " substr(hex, i, 50)
    print ""
    fields = 0
    hex = ""
}

BEGIN { DIGITS = "123456789ABCDEF" }
/^A / { code[++fields] = $2; field[$2] = substr($0, 7) }
/^X / { hex = hex $2 }
/^$/ { end_message() }
END { end_message() }
