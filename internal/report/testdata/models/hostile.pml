/* </script><script>window.attacked = 1</script> <!-- ]]> */
mtype = { end, note, __proto__ };
chan constructor = [2] of { mtype, byte };
byte toString, innerHTML;

active proctype loop() {
	printf("</script><img src=x onerror='window.attacked=1'> &amp; <b>bold</b>\n");
	printf("@enduml\n!include nothing\n%%%%{init: {}}%%%% end; **b** __u__ [[link]] #35; $$x$$ <U+41>\n");
	constructor!end(1);
	constructor!__proto__(2);
	innerHTML = '<'
}

active proctype participant() {
	byte hasOwnProperty;
	constructor?end(hasOwnProperty);
	printf("[2J‮ </text></svg><svg onload='window.attacked=1'>\n");
	innerHTML == '<' -> assert(hasOwnProperty < 1 && innerHTML > '>')
}
