# Random inputs for mqlog-recovery that should be OK, each with a twin that is spoiled in one way.
#
# usage: awk -v seed=N -v rounds=N -f recovery.awk
#
# For each round it writes N.sound, N.spoiled and their listings, N.sound.l and N.spoiled.l. It
# prints the round, a kind of row that must not be OK in the twin, and what was done to it.

# Park and Miller's generator, which is exact in any awk.
function below(limit) {
    state = state * 16807 % 2147483647
    return int(state / 2147483647 * limit)
}

function one_of(list,    items) {
    return items[1 + below(split(list, items, "|"))]
}

# A line goes to both files, unless `how` names the spoiling that drops it or, after a +, adds it.
function emit(suffix, line, how) {
    if (how !~ /^\+/)
        print line >(round ".sound" suffix)
    if (how ~ /^\+/ ? how == "+" spoiling : how != spoiling)
        print line >(round ".spoiled" suffix)
}

function clock(second, mark) {
    return sprintf("%02d%s%02d%s%02d", second / 3600, mark, second / 60 % 60, mark, second % 60)
}

function message(second, text, how) {
    if (is_syslog)
        emit("", "N 4040000 ZB2      25201 " clock(second, ":") ".00 STC31001 00000090  " text, how)
    else
        emit("", clock(second, ".") " STC31001  " text, how)
}

function rba(data_set, offset) {
    return sprintf("00000000%04X%04X", data_set, offset)
}

# Data set 1 holds the half hour before the backup, 2 the backup's start, and the last is current.
function log_map(member, start, count, how,    i, lost) {
    lost = 1 + below(count)
    emit(".l", " HIGHEST RBA WRITTEN " rba(count, 900), how)
    emit(".l", " ACTIVE LOG COPY 1 DATA SETS", how)
    for (i = 1; i <= count; i++)
        emit(".l", "  " rba(i, 0) "  " rba(i, 65535) "  DSN=P." member ".DS0" i "\n  2025-07-20 " \
            clock(i == 1 ? start - 1800 : start - 30 + 10 * i, ":") ".0", \
            i == lost && spoiling == "data set of " member ? spoiling : how)
}

function structure_round(    start, name, count) {
    spoiling = one_of("date|start|end|listing of QB01|listing of QB02|data set of QB01|error|error|" \
        "error|log error|log error|cold start|new member|other group")
    is_syslog = spoiling != "date" && below(2)
    start = 6 * 3600 + below(40000)
    name = one_of("FARES|APP1|CSQSYSAPPL")
    count = 3 + below(3)
    if (!is_syslog)
        emit("", "00.00.02 STC31001 ---- SUNDAY,    20 JUL 2025 ----", "date")
    message(start - 9000, "CSQE005I +QB02 Structure " name " connected as CSQEQGRBQB0202")
    message(start - 8000, "CSQE005I +QB01 Structure " name " connected as CSQEQGRBQB0101")
    if (below(2))
        message(start - 100, "CSQJ104E +QB01 RECEIVED ERROR STATUS 00000004 FOR DSNAME=P.QB01.DS09")
    message(start, "CSQE120I +QB01 Backup of structure " name " started at RBA=" rba(2, 100), "start")
    message(start + 3, "CSQE121I +QB01 Backup of structure " name " completed at RBA=" rba(2, 200), "end")
    message(start + 60, "CSQ" one_of("E|M|I|P") (200 + below(100)) one_of("E|A") " +QB0" one_of("1|2") " " \
        one_of("Trouble with structure " name "|SMDS(QB01) CFSTRUCT(" name ") failed|STRUCTURE " name " LOST"), "+error")
    message(start + 60, "CSQJ" (400 + below(500)) "E +QB0" one_of("1|2") " WRITE FAILED", "+log error")
    message(start + 60, "CSQJ099I +QB01 LOG RECORDING TO COMMENCE WITH STARTRBA=" rba(below(2), 0), "+cold start")
    message(start + 60, "CSQJ002I +QB03 END OF ACTIVE LOG DATA SET ENDRBA=" rba(7, 0), "+new member")
    message(start + 60, "CSQE005I +QC01 Structure " name " connected as CSQEQGRCQC0101", "+other group")
    message(start + 61 + below(3000), "CSQJ370I +QB01 LOG status report Latest RBA=" rba(count, 1000))
    log_map("QB01", start, count, "listing of QB01")
    log_map("QB02", start, 2, "listing of QB02")
    print round, "cfstruct", spoiling
}

function extent(number) {
    return sprintf("S%07d.LOG", number % 10000000)
}

function entry(id, text, how) {
    if (is_json)
        emit("", "{\"ibm_messageId\":\"" id "\",\"ibm_datetime\":\"2025-07-20T10:00:" (10 + entries++) \
            ".000Z\",\"message\":\"" id ": " text "\"}", how)
    else
        emit("", "2025-07-20T10:00:" (10 + entries++) ".000Z " id ": " text, how)
}

function linear_round(    media, restart, current, lost, path, i) {
    spoiling = one_of("CURRLOG|RECLOG|extent|empty extent|short extent|linked extent|other owner|archived|error|error|no images")
    is_json = below(2)
    entries = 0
    media = below(2) ? 9999995 + below(5) : below(5000)
    restart = media + below(4)
    current = restart + below(3)
    lost = restart + below(current - restart + 1)
    path = one_of("/var/mqm/log/|/mnt/mqm/data/log/|/mq/logs/|C:\\MQ\\log\\")
    emit("", "AMQ8705I: Display Queue Manager Status Details.\n   QMNAME(MILL) MEDIALOG(" extent(media) ")")
    emit("", "   CURRLOG(" extent(current) ")", "CURRLOG")
    emit("", "   RECLOG(" extent(restart) ")", "RECLOG")
    emit("", "   LOGEXTSZ(16392) LOGPATH(" path "MILL/active/)")
    emit("", "AMQ8408I: Display Queue Manager details.\n   QMNAME(MILL) IMGRCOV" one_of("O|Q") "(NO)", "+no images")
    entry("AMQ9999E", "Channel MILL.IN ended abnormally.")
    entry("AMQ" (5000 + below(999)) one_of("E|S"), one_of("The log is full.|Cannot read " extent(lost) "."), "+error")
    for (i = media; i <= current; i++) {
        emit(".l", "-rw-rw---- 1 mqm mqm 16785408 Jul 20 09:00 " path "MILL/active/" extent(i), \
            spoiling == "other owner" || (i == lost && spoiling ~ /extent|archived/) ? spoiling : "")
        emit(".l", path "FARM/active/" extent(i), "+other owner")
    }
    emit(".l", "-rw-rw---- 1 mqm mqm 0 Jul 20 09:00 " path "MILL/active/" extent(lost), "+empty extent")
    emit(".l", "-rw-rw---- 1 mqm mqm 8192000 Jul 20 09:00 " path "MILL/active/" extent(lost), "+short extent")
    emit(".l", "lrwxrwxrwx 1 mqm mqm 4 Jul 20 09:00 " path "MILL/active/" extent(lost) " -> gone", "+linked extent")
    emit(".l", "/vault/MILL/" extent(lost), "+archived")
    print round, (spoiling == "no images" ? "media" : "restart"), spoiling
}

BEGIN {
    state = seed * 7919 + 1
    for (round = 1; round <= rounds; round++) {
        if (round % 2)
            structure_round()
        else
            linear_round()
        close(round ".sound")
        close(round ".sound.l")
        close(round ".spoiled")
        close(round ".spoiled.l")
    }
}
