# A bot for tests: `sh mock.sh MANNER [RARITY]`. It plays the first legal move, except that it
# behaves in MANNER when the request's seed is a multiple of RARITY.
#
# In its folder it lists its own process and a grandchild in `pids`, and its input in `heard`.
manner=$1
rarity=${2:-1}

sleep 120 </dev/null >/dev/null 2>&1 &
echo "$$ $!" >>pids

read -r greeting
echo "$greeting" >>heard
case $manner in
mute) touch waiting && sleep 120 ;;
rude) echo "Welcome!" ;;
stillborn) echo "no module named torch" >&2 && exit 1 ;;
esac
echo ready

count=0
while read -r kind position roll seed moves after; do
    echo "$kind $position $roll $seed $moves $after" >>heard
    count=$((count + 1))
    moves=${moves#moves=}
    move=${moves%%,*}
    if [ $((${seed#seed=} % rarity)) -eq 0 ]; then
        case $manner in
        crash) echo "out of cheese" >&2 && exit 3 ;;
        hang) touch waiting && sleep 120 ;;
        illegal) move=h9-b ;;
        flood-lines) yes ;;
        flood-bytes) cat /dev/zero ;;
        flood-stderr) yes >&2 ;;
        two-lines) move=$(printf '%s\nthinking' "$move") ;;
        moody) [ $((count % 3)) -eq 0 ] && move=${moves##*,} ;;
        no-gives) [ "$roll" = roll=none ] && move=pass ;;
        no-passes) case $moves in *pass) move=nothing ;; esac ;;
        esac
    fi
    printf '%s\n' "$move"
done

echo "the end" >>heard
if [ "$manner" = linger ]; then
    touch waiting && sleep 120
fi
