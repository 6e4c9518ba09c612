"""The emulator's way to servers on loopback."""

import select
import socket
from contextlib import ExitStack

from unicorn import UC_HOOK_CODE, Uc
from unicorn import arm_const as arm

from m0cycles import Machine

# As in extras/board/HostClient.h.
CONNECT, WRITE, READ, AVAILABLE, CLOSE = range(5)

PATIENCE_SECONDS = 60
POLL_SECONDS = 0.1


class Sockets(ExitStack):
    """Answers a program's hostCall. A read waits for its bytes, so few cycles go to polling."""

    def __init__(self, machine: Machine, ports: dict[int, int] | None = None) -> None:
        """With `ports`, a program reaches only those, each by the port that it maps to."""
        super().__init__()
        self.ports = ports
        self.open: list[socket.socket] = []
        self.dialled: list[str] = []
        self.moved = 0  # Bytes, both ways.
        if "hostCall" in machine.symbols:
            address = machine.symbols["hostCall"] & ~1
            machine.uc.hook_add(UC_HOOK_CODE, self.answer, begin=address, end=address)

    def drop_all(self) -> None:
        """End every connection, as a lost network would."""
        for each in self.open:
            each.close()

    def answer(self, uc: Uc, _address: int, _size: int, _data: None) -> None:
        call, handle, pointer, size = (uc.reg_read(arm.UC_ARM_REG_R0 + i) for i in range(4))
        try:
            if call == CONNECT:
                result = self.connect(bytes(uc.mem_read(pointer, size)) if size else b"", handle)
            elif handle < len(self.open) and self.open[handle].fileno() >= 0:
                result = self.use(uc, call, self.open[handle], pointer, size)
            else:
                result = -1
        except ConnectionError:
            result = -1
        uc.reg_write(arm.UC_ARM_REG_R0, result & 0xFFFF_FFFF)

    def connect(self, address: bytes, port: int) -> int:
        self.dialled.append(f"{socket.inet_ntoa(address) if address else 'a name'}:{port}")
        if self.ports is not None and port not in self.ports:
            return -1
        target = "127.0.0.1", self.ports[port] if self.ports else port
        self.open.append(self.enter_context(socket.create_connection(target, PATIENCE_SECONDS)))
        return len(self.open) - 1

    def use(self, uc: Uc, call: int, peer: socket.socket, pointer: int, size: int) -> int:
        if call == WRITE:
            peer.sendall(uc.mem_read(pointer, size))
            self.moved += size
        elif call == READ:
            data = b""
            while len(data) < size and (more := peer.recv(size - len(data))):
                data += more
            uc.mem_write(pointer, data)
            self.moved += len(data)
            return len(data) or -1
        elif call == CLOSE:
            peer.close()
        elif select.select([peer], [], [], POLL_SECONDS)[0]:
            return len(peer.recv(1, socket.MSG_PEEK)) or -1
        return 0
