# A baseline for the benchmark: what one would write in awk instead of mqlog-records. It prints a
# line for each record, with its LSN, type, queue and hex, and checks nothing.
function finish() {
    if (lsn != "")
        printf "%s\t%s\t%s\t%s\n", lsn, type, queue, hex
    hex = ""
}
/^[0-9]+:  / { hex = hex substr($0, length($1) + 3, 48); next }
/^LOG RECORD/ { finish(); lsn = $5 }
/^LogRecdType/ { type = substr($0, 19) }
/^QueueName/ { queue = $6 }
END { finish() }
