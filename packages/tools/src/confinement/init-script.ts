/**
 * The first process in the namespaces. It builds the view from the mounts on descriptor 5, starts the command, and
 * reaps. It is Perl because that is the one program on every Debian that can make any system call: `mount` would need
 * a process for each mount, and can neither seal a whole tree nor raise the loopback. The calls that it makes have
 * the same numbers on every architecture.
 */
export const initScript = String.raw`
my ($overlay_options, $seals_root, $has_own_network, @command) = @ARGV;
my ($HERE, $RECURSIVE, $EMPTY_PATH, $READ_ONLY) = (-100, 0x8000, 0x1000, 1);

sub call {
  my ($what, $number, @arguments) = @_;
  my $result = syscall $number, @arguments;
  $result >= 0 or die "$what: $!\n";
  $result;
}
sub clone { call "open_tree $_[0]", 428, $HERE, "$_[0]", 1 | $RECURSIVE | 0x80000 }
sub seal { call "mount_setattr", 442, $_[0], "$_[1]", $RECURSIVE | $EMPTY_PATH, pack("Q4", $READ_ONLY), 32; $_[0] }
sub create {
  my ($type, @options) = @_;
  my $context = call "fsopen $type", 430, $type, 1;
  for (@options) {
    my ($key, $value) = split /=/, $_, 2;
    call "$type $key", 431, $context, defined $value ? (1, $key, $value, 0) : (0, $key, 0, 0);
  }
  call "mount $type", 431, $context, 6, 0, 0, 0;
  call "fsmount $type", 432, $context, 1, 0;
}
sub layer {
  my ($lower, $folder) = @_;
  # By descriptor, since overlay options can't hold every path.
  my @open = map { open my $handle, "<", $_ or die "$_: $!\n"; $handle } $lower, "$folder/upper", "$folder/work";
  my @name = map { "/proc/self/fd/" . fileno $_ } @open;
  create "overlay", "lowerdir=$name[0]", "upperdir=$name[1]", "workdir=$name[2]", split /,/, $overlay_options;
}
sub make_folder { my ($path) = @_; -e $path or make_folder($path =~ s{/[^/]*$}{}r || "/"), mkdir $path }

open my $list, "<&=", 5 or die "mounts: $!\n";
my @mounts = map { [split /\0/] } split /\0\0/, do { local $/; <$list> };
close $list;

# What must stay writable is taken from the host's tree before that is sealed.
for (@mounts) {
  my ($kind, $path, $source) = @$_;
  $_->[3] = layer $path, $source if $kind eq "layer";
  $_->[3] = eval { clone $path } if $kind eq "host";
}
seal $HERE, "/" if $seals_root;

sub attach {
  my ($kind, $path, $source, $tree) = @_;
  return symlink $source, $path if $kind eq "link";
  return if $kind eq "host" && !defined $tree;
  if ($kind eq "sealed" || $kind eq "hidden") {
    return unless -e $path;
    $tree = seal $kind eq "sealed" ? clone($path) : -d _ ? create("tmpfs", "mode=555") : clone("/dev/null"), "";
  }
  $tree = create "tmpfs", "mode=777" if $kind eq "private";
  $tree = create "devpts", "ptmxmode=666" if $kind eq "terminals";
  unless (-e $path) {
    if ($kind ne "host" || -d "/proc/self/fd/$tree") { make_folder $path } else { open my $stub, ">", $path }
  }
  call "move_mount $path", 429, $tree, "", $HERE, $path, 0x14;
  open my $closed_on_return, "<&=", $tree;
}
# A path that has vanished meanwhile needs no cover.
eval { attach @$_; 1 } or -e $_->[1] && die $@ for @mounts;

if ($has_own_network) {
  socket my $socket, 2, 2, 0 or die "socket: $!\n";
  my $up = pack "Z16 s x22", "lo", 0x41;
  ioctl $socket, 0x8914, $up or die "loopback: $!\n"; # SIOCSIFFLAGS
}

# Whatever Qualm itself inherited could lead back to the host.
call "close_range", 436, 5, 0x7fffffff, 0;

# As process 1 the command would be deaf to signals.
my $child = $$ == 1 ? fork // die "fork: $!\n" : 0;
exec @command or die "$command[0]: $!\n" unless $child;
1 until wait == $child;
my $status = $?;
for (1 .. 100) { my $reaped; 1 while ($reaped = waitpid -1, 1) > 0; last if $reaped < 0; select undef, undef, undef, 0.005 }
print STDERR "qualm: what the command left running in the background ends with it\n" if $$ == 1 && waitpid(-1, 1) == 0;
exit($status & 127 ? 128 + ($status & 127) : $status >> 8);
`;
